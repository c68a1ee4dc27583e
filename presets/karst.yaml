# Limestone towers and sinkholes, on a level plain with winding rivers
farfell: 1
seed: 1
spacing: 2
main_line: valleys
line_on: towers
line_size: 12288
view_size: 12288
view_on: towers
height:
  type: landmasses
  size: 100000
  coast:                # a wide land round the origin, and others beyond its sea
    type: add
    a: {type: noise, name: coast, basis: simplex, scale: 45000, octaves: 5, factor: 0.5}
    b:
      type: curve
      points: [[0, 0], [0.25, -0.5], [0.45, -0.5], [0.7, 0.4], [1, 0.8]]
      source: {type: radial, radius: 92000}
  height: 1500
  uplift:               # plains, limestone hills, and a few ranges of rock that does not dissolve
    type: curve
    points: [[-1, 0.035], [-0.02, 0.045], [0.04, 0.25], [0.15, 0.4], [0.4, 1]]
    source: &ranges
      type: add         # with no range near the origin, where the first view is
      a: {type: noise, name: ranges, basis: simplex, scale: 34000, octaves: 4, persistence: 0.45}
      b: {type: radial, radius: 16000, plateau: 0.3, inside: -0.4, outside: -0.04}
  karst: {type: curve, points: [[-0.01, 1], [0.06, 0]], source: *ranges}
  soil: 0.6
  sediment: 0.2
  ruggedness: 0.6
  lakes: 0
  cliffs: 0
climate: {temperature: 20, moisture: 0.76, rain_shadow: 0, variety: 0.05}
surface: {woods: 0.44, patch_size: 700, rock_slope: 72}
strata:
  colours: [[168, 166, 156], [148, 148, 142], [180, 174, 158], [132, 134, 130]]
