# Also the ways of sharing a node: by name, by anchor and by merge.
farfell: 1
seed: 2
view_size: 900
sea_level: -12.5
nodes:
  hills: &hills {type: noise, version: 1, scale: 200, octaves: 4, factor: 6e1}
  dome: {type: radial, x: 30, z: -45.5, radius: 380, plateau: 0.2, inside: 70, outside: -25}
height:
  type: clamp
  low: -30.1
  high: 66.6
  source:
    type: blend
    selector: {<<: *hills, scale: 420, salt: 1}
    from: -8
    to: 11
    easing: smooth
    a:
      type: warp
      distance: 33
      scale: 140
      octaves: 2
      salt: 5
      x: hills
      z: {type: constant, value: 4.2}
      source: {type: max, smooth: 9, a: dome, b: {type: min, smooth: 3, a: hills, b: 20}}
    b:
      type: add
      a:
        type: terrace
        step: 7.7
        riser: 0.35
        source: {type: curve, source: hills, points: [[-40, -20], [0, 3], [10, 25], [45, 50]]}
      b:
        type: add
        a: {type: curve, easing: linear, source: {type: callback}, points: [[0, 0], [20, 3], [37, 0]]}
        b: {type: automaton, cell_size: 14, fill: 0.52, birth: [5, 6, 7], survival: [3, 4, 5, 6, 7, 8], steps: 3,
            factor: 8, offset: -2, salt: 3}
