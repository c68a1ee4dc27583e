farfell: 1
seed: 3
spacing: 1.5
view_size: 2400
height:
  type: ledges
  steepness: 6.5
  amount: {type: noise, scale: 900, octaves: 1, factor: 0.5, offset: 0.6}
  source: {type: noise, scale: 700, octaves: 6, factor: 420, offset: 130}
climate:
  temperature: {type: noise, scale: 1500, octaves: 1, factor: 9, offset: 17}
  cooling: 55
  moisture: 0.62
  wind: 200
  rain_shadow: 0.8
  reach: 1800
  water: 0.3
  variety: 0.4
  scale: 2500
  salt: 2
surface:
  rock_slope: 41
  beach_height: 5
  tree_line: 3
  snow_line: 0.5
  woods: 0.7
  patch_size: 400
  grass: [100, 150, 70]
  forest: [60, 100, 60]
  scrub: [130, 128, 84]
  soil: [160, 130, 100]
  sand: [220, 200, 150]
  scree: [150, 150, 140]
  snow: [245, 245, 250]
strata:
  period: 80
  thickness: 5.5
  colours: [[180, 100, 60], [210, 190, 150], [120, 90, 80]]
  hard: 0.4
  stain: 0.5
  shift: 7
  shift_scale: 650
  shift_along: x
  salt: 4
scatter: {cell_size: 6, trees: 1.4, bushes: 2, rocks: 3, tree_height: 17, salt: 6}
