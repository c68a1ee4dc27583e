# A sand sea of star dunes, long ridges and barchans, round bare hills of rock
farfell: 1
seed: 1
spacing: 2
main_line: valleys
line_on: dunes
line_size: 8192
view_size: 8192
view_on: dunes
height:
  type: dunes
  wind: 50
  source:
    type: add
    a:
      type: curve       # the sea becomes a desert floor, and its islands hills
      points: [[-400, 200], [-60, 202], [-10, 208], [10, 220], [60, 262], [900, 1100]]
      source:
        type: landmasses
        size: 16000
        height: 620
        ruggedness: 0.8
        soil: 0.1
        rivers: 0
        lakes: 0
        cliffs: 0
        coast: &rock
          type: add     # with no hills near the origin, where the first view is
          a: {type: noise, name: rock, basis: simplex, scale: 21000, octaves: 3, persistence: 0.3}
          b: {type: radial, radius: 45000, plateau: 0.5, inside: -1.3, outside: -0.6}
    b: {type: noise, name: floor, scale: 9000, octaves: 7, persistence: 0.72, factor: 30}
  sand:                 # thins out toward the hills
    type: multiply
    a: {type: curve, points: [[-0.42, 1], [-0.2, 0.5], [-0.06, 0.12], [0.02, 0]], source: *rock}
    b: {type: noise, name: supply, basis: simplex, scale: 25000, octaves: 1, factor: 0.3, offset: 0.85, salt: 1}
  shifting:             # stars near the origin, and every form further out
    type: add
    a: {type: noise, name: winds, basis: simplex, scale: 70000, octaves: 1, factor: 0.8, salt: 2}
    b: {type: radial, radius: 45000, plateau: 0.3, inside: 1.5, outside: 0.6}
climate: {temperature: 26, moisture: 0.14, wind: 50, water: 0.05, rain_shadow: 0, variety: 0.02}
surface:
  rock_slope: 26
  sand: [220, 168, 114]
  soil: [168, 140, 112]
  scrub: [170, 146, 118]
  scree: [140, 112, 92]
strata:
  stain: 0.6
  colours: [[122, 92, 76], [146, 110, 86], [104, 84, 76], [160, 126, 98]]
scatter: {bushes: 0.1, rocks: 0.4}
