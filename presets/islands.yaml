# Eroded islands of 5 to 40 km, with mountains, plains, rivers and lakes, a few km apart
farfell: 1
seed: 1
spacing: 2
main_line: valleys
view_size: 32768
height:
  type: landmasses
  size: 40000
  land: 0.4
  height: 1800
  lowland: 0.48
  ruggedness: 0.28
  lakes: 0.2
  ice: 0.2
  soil: 0.75
  sediment: 0.8
  waves: {type: noise, name: surf, basis: simplex, scale: 4500, octaves: 2, factor: 0.8, offset: 0.6}
  cliffs: 0
  uplift: {type: noise, basis: simplex, scale: 21000, octaves: 4, persistence: 0.65, factor: 0.62, offset: 0.38, salt: 7}
climate:
  temperature: 16
  cooling: 17         # far above the Earth's, so that these peaks rise from forest to snow
  reach: 10000
  variety: 0.15
surface: {woods: 0.44, snow_line: -2, drifts: 1}
