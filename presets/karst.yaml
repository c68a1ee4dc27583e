# Limestone towers and sinkholes, on a level plain with winding rivers
farfell: 1
seed: 1
spacing: 2
view_size: 16384
view_on: rivers
height:
  type: landmasses
  size: 100000
  land: 0.6
  height: 110
  karst: {type: noise, basis: simplex, scale: 14000, octaves: 1, factor: 0.9, offset: 1.1}
  soil: 1
  sediment: 0.7
  ruggedness: 0.5
  lakes: 0
  cliffs: 0
climate: {temperature: 20, moisture: 0.76, rain_shadow: 0, variety: 0.05}
surface: {woods: 0.3, rock_slope: 66}
strata:
  colours: [[172, 170, 160], [140, 140, 136], [196, 188, 168], [118, 120, 118]]
