# Volcanoes over a low plateau: cones, shields, calderas, craters and plains of lava
farfell: 1
seed: 1
spacing: 2
main_line: valleys
view_size: 32768
height:
  type: landmasses
  size: 51200
  coast:                # a wide land round the origin, and others beyond its sea
    type: add
    a: {type: noise, name: coast, basis: simplex, scale: 23000, octaves: 5, factor: 0.6}
    b:
      type: curve
      points: [[0, 0], [0.25, -0.5], [0.4, -0.5], [0.7, 0.35], [1, 0.8]]
      source: {type: radial, radius: 50000}
  height: 2200
  volcanoes: 1
  soil: 0.35
  sediment: 0.12
  ruggedness: 0.55
  rivers: 0.15
  lakes: 0
  waves: 0.3
  cliffs: 0
  uplift:               # a low plain, and ranges of older rock
    type: curve
    points: [[-1, 0.02], [0.2, 0.035], [0.36, 0.2], [0.6, 0.38]]
    source: {type: noise, name: ranges, basis: simplex, scale: 19000, octaves: 3}
climate: {temperature: 13, cooling: 8.5, moisture: 0.5, rain_shadow: 0.5, variety: 0.1}
surface:
  woods: 0.42
  snow_line: -1.5
  drifts: 1
  sand: [92, 88, 86]
  scree: [80, 76, 70]
  soil: [122, 92, 72]
strata:
  colours: [[76, 74, 70], [92, 76, 64], [66, 65, 62], [86, 82, 74]]
