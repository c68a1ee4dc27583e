# Volcanoes over a low plateau: cones, shields, calderas, craters and plains of lava
farfell: 1
seed: 1
spacing: 2
main_line: valleys
view_size: 32768
height:
  type: landmasses
  size: 50000
  land: 0.6
  height: 2100
  youth: 0.8
  volcanoes: 0.8
  soil: 0.5
  sediment: 0.3
  ruggedness: 0.45
  rivers: 0.3
  lakes: 0
  waves: 0.7
  cliffs: 0.2
  uplift: {type: noise, basis: simplex, scale: 16000, octaves: 2, factor: 0.14, offset: 0.12}
climate: {temperature: 15, cooling: 8.5, moisture: 0.62, rain_shadow: 0.35, variety: 0.1}
surface:
  woods: 0.42
  snow_line: -1.5
  drifts: 1
  sand: [92, 88, 86]
  scree: [80, 76, 70]
  soil: [122, 92, 72]
strata:
  colours: [[76, 74, 70], [92, 76, 64], [66, 65, 62], [86, 82, 74]]
