farfell: 1
seed: 4
view_size: 2000
height:
  type: dunes
  source: 30
  width: 25
  wind: 70
  sand: {type: noise, scale: 500, octaves: 1, factor: 0.9, offset: 0.6}
  shifting: {type: noise, scale: 700, octaves: 1, factor: 1.4, offset: 0.5, salt: 1}
