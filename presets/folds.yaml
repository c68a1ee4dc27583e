# Long wooded ridges that swell, pinch out and meet, with water gaps
farfell: 1
seed: 1
spacing: 2
main_line: valleys
line_on: rivers
view_size: 32768
view_on: rivers
height:
  type: landmasses
  size: 102400
  land: 0.6
  height: 1100
  fold_width: 10500
  strike: 72
  folds: 1
  soil: 0.9
  sediment: {type: noise, basis: simplex, scale: 7000, octaves: 2, factor: 0.35, offset: 0.27}
  ruggedness: 0.4
  lakes: 0
  uplift: {type: noise, basis: simplex, scale: 60000, octaves: 2, factor: 0.25, offset: 0.8}
climate: {temperature: 14, moisture: 0.64, rain_shadow: 0.15, variety: 0.08}
surface: {woods: 0.55, patch_size: 300, rock_slope: 45}
