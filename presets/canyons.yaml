# Branching canyons with cliffs and benches, cut into a high desert plateau
farfell: 1
seed: 1
spacing: 2
main_line: valleys
line_on: rivers
view_size: 32768
view_on: rivers
height:
  type: ledges
  steepness: 5
  source:
    type: landmasses
    size: 138000
    land: 0.6
    height: 1500
    youth: 0.95
    beds: 1
    faults: 0.4
    ruggedness: 0.45
    rivers: 0.1
    lakes: 0
    uplift: {type: noise, basis: simplex, scale: 60000, octaves: 2, factor: 0.15, offset: 0.85}
climate: {temperature: 24, cooling: 6, moisture: 0.1, water: 0.2, rain_shadow: 0.1, variety: 0.05}
surface:
  rock_slope: 36
  soil: [190, 130, 88]
  sand: [208, 160, 112]
  scree: [176, 118, 86]
  scrub: [146, 132, 82]
  grass: [116, 136, 70]
strata:
  period: 1400
  thickness: 56
  hard: 0.35
  stain: 0.7
  shift: 0            # level bands, so that the ledges leave no river climbing
  colours: [[186, 96, 58], [214, 138, 84], [150, 76, 56], [232, 200, 160], [198, 114, 70], [128, 82, 70],
            [220, 164, 104]]
