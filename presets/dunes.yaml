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
  width: 260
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
        rivers: 0
        lakes: 0
        cliffs: 0
        coast: &rock
          type: add     # with no hills near the origin, where the first view is
          a: {type: noise, name: rock, basis: simplex, scale: 17000, octaves: 4, persistence: 0.4}
          b: {type: radial, radius: 12000, plateau: 0.3, inside: -1.1, outside: -0.5}
    b:
      type: curve       # a smooth basin, and above it level beds of rock that end in low scarps
      points: [[-1, -40], [0.2, 0], [0.24, 20], [0.33, 26], [0.37, 60], [0.46, 66], [0.5, 105], [1, 230]]
      source:
        type: add
        a: &basin {type: noise, name: basin, basis: simplex, scale: 19000, octaves: 2, factor: 0.8}
        b: {type: noise, name: floor, scale: 2600, octaves: 5, lacunarity: 2.1, persistence: 0.66, factor: 0.3}
  sand:                 # thins out toward the hills and the scarps
    type: multiply
    a: {type: curve, points: [[-0.25, 1], [-0.08, 0.55], [0.02, 0.15], [0.08, 0]], source: *rock}
    b:
      type: curve
      points: [[-0.5, 1], [0.05, 0.82], [0.3, 0.42], [0.55, 0.15]]
      source: *basin
  shifting:             # stars near the origin, and every form further out
    type: add
    a: {type: noise, name: winds, basis: simplex, scale: 24000, octaves: 1, factor: 0.24, salt: 2}
    b: {type: radial, radius: 28000, plateau: 0.25, inside: 0.9, outside: 0.56}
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
