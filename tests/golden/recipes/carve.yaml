farfell: 1
seed: 6
view_size: 500
height:
  type: carve
  source: {type: noise, scale: 260, octaves: 2, factor: 70, offset: 40}
  protect: {type: radial, x: 90, radius: 60, inside: 1, outside: 0}
  area: [-250, -250, 250, 250]
  depth: 9
  ruggedness: 0.6
  sediment: 0.7
  rivers: 0.8
  salt: 2
