# Limestone towers and sinkholes, on a level plain with winding rivers
farfell: 1
seed: 1
spacing: 2
view_size: 12288
view_on: rivers
height:
  type: landmasses
  size: 100000
  land: 0.6
  height: 1500
  uplift:               # plains, limestone hills, and a few ranges of rock that does not dissolve
    type: curve
    points: [[-1, 0.015], [-0.08, 0.03], [0.12, 0.2], [0.3, 0.45], [0.6, 1]]
    source: &ranges {type: noise, name: ranges, basis: simplex, scale: 26000, octaves: 3, persistence: 0.4}
  karst: {type: curve, points: [[-0.8, 0.25], [-0.6, 1], [0.15, 1], [0.28, 0]], source: *ranges}
  soil: 0.8
  sediment: 0.5
  ruggedness: 0.5
  lakes: 0
  cliffs: 0
climate: {temperature: 20, moisture: 0.76, rain_shadow: 0, variety: 0.05}
surface: {woods: 0.52, patch_size: 700, rock_slope: 67}
strata:
  colours: [[172, 170, 160], [140, 140, 136], [196, 188, 168], [118, 120, 118]]
