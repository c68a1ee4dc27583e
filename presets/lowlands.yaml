# Branching valleys in low hills, and flood plains, with meanders, oxbow lakes and terraces
farfell: 1
seed: 1
spacing: 2
main_line: valleys
line_on: rivers
line_size: 16384
view_size: 24576
view_on: rivers
height:
  type: landmasses
  size: 150000
  land: 0.6
  height: 720
  lowland: 0.88
  soil: 0.85
  sediment: {type: noise, basis: simplex, scale: 7000, octaves: 2, factor: 0.25, offset: 0.74}
  ruggedness: 0.5
  rivers: 0.6
  lakes: 0
  cliffs: 0.3
  uplift: {type: noise, basis: simplex, scale: 40000, octaves: 3, factor: 0.6, offset: 0.6}
climate: {temperature: 12, moisture: 0.58, rain_shadow: 0.1, variety: 0.1}
surface: {woods: 0.52, patch_size: 1200}
