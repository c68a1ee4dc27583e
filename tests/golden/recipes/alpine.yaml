# High, rugged eroded mountains with deep valleys and lakes
farfell: 1
seed: 1
spacing: 2
view_size: 32768
height:
  type: landmasses
  size: 90000
  land: 0.5
  height: 4300
  ruggedness: 0.75
  lakes: 0.55
  uplift: {type: noise, basis: simplex, sum: ridged, scale: 42000, octaves: 3, factor: 0.45, offset: 0.45}
climate:
  temperature: 14
  cooling: 6.5
  moisture: 0.66
  rain_shadow: 0.25
  variety: 0.1
surface: {rock_slope: 48, snow_line: -3, woods: 0.45}
