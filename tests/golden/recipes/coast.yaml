farfell: 1
seed: 5
view_size: 2200
height:
  type: landmasses
  size: 3000
  height: 300
  coast: {type: radial, radius: 1500, inside: 1, outside: -1}
  uplift: {type: noise, scale: 800, octaves: 2, factor: 0.6, offset: 0.5}
