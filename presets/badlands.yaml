# Desert mesas and canyons, with cliffs where the red rock has hard bands
farfell: 1
seed: 1
spacing: 2
main_line: valleys
view_size: 8192
height:
  type: ledges
  steepness: 7
  source:
    type: curve         # the sea becomes a dry lake; then come pediments, gullied slopes, walls and level tops
    points: [[-2.4, 18], [0, 20], [60, 58], [115, 96], [150, 146], [175, 158], [215, 184], [255, 262],
             [285, 275], [700, 310]]
    source:
      type: landmasses
      size: 25000
      land: 0.6
      height: 350
      plateaus: 0.3
      sediment: 0.6
      ruggedness: 0.9
      rivers: 0         # dry washes
      lakes: 0
      cliffs: 0
      uplift:
        type: curve
        points: [[-1, 0.04], [-0.15, 0.08], [0.05, 0.25], [0.25, 1], [1, 1]]
        source: {type: noise, basis: simplex, scale: 4200, octaves: 4, persistence: 0.6}
climate: {temperature: 23, moisture: 0.1, water: 0.36, rain_shadow: 0.1, variety: 0.05}
surface:
  rock_slope: 36
  soil: [190, 130, 88]
  sand: [208, 160, 112]
  scree: [176, 118, 86]
  scrub: [146, 132, 82]
  grass: [116, 136, 70]
strata:
  period: 96
  thickness: 7
  hard: 0.36
  stain: 0.7
  shift: 0            # level bands, so that the ledges dam no wash
  colours: [[186, 96, 58], [214, 138, 84], [150, 76, 56], [232, 200, 160], [198, 114, 70], [128, 82, 70],
            [220, 164, 104]]
