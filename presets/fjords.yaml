# Fjords, troughs, hanging valleys and cirques, ground into a high, bare upland
farfell: 1
seed: 1
spacing: 2
main_line: valleys
line_on: rivers
line_size: 49152
view_size: 49152
view_on: rivers
height:
  type: landmasses
  size: 150000
  land: 0.6
  height: 1850
  ice: 1
  faults: 0.6
  fold_width: 5000
  soil: 0.6
  sediment: 0.4
  ruggedness: 0.55
  lakes: 0.2
  rivers: 0.38
  cliffs: 0
  uplift: {type: noise, basis: simplex, scale: 36000, octaves: 3, factor: 0.3, offset: 0.8}
climate: {temperature: 7.5, cooling: 7, moisture: 0.72, rain_shadow: 0.2, variety: 0.08}
surface: {drifts: 1, beach_height: 1, sand: [122, 120, 112]}
