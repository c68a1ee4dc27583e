# Plains and highlands in whole-metre steps, for block games
farfell: 1
seed: 1
spacing: 1
view_size: 1024
height:
  type: terrace
  step: 1
  source:
    type: blend
    a: {type: noise, name: low, scale: 256, octaves: 5, persistence: 0.45, factor: 22, offset: 5}
    b: {type: noise, name: high, scale: 192, octaves: 5, persistence: 0.45, factor: 70, offset: 48, salt: 1}
    selector: {type: noise, name: selector, scale: 420, octaves: 4, salt: 2}
    from: 0
    to: 0.25
    easing: smooth
sea_level: 0.5          # between two steps
climate: {cooling: 150, temperature: 14, variety: 0.3, scale: 3000, reach: 1500}
surface: {woods: 0.36, rock_slope: 54, beach_height: 2.6, patch_size: 400}
strata: {shift_along: x}
scatter: {cell_size: 5, tree_height: 9}
