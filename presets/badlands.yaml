# Desert mesas and canyons, with cliffs where the red rock has hard bands
farfell: 1
seed: 1
spacing: 2
view_size: 8192
height:
  type: ledges
  steepness: 7
  source:
    type: add
    a:
      type: curve       # the sea becomes a desert floor; then come slopes of debris, walls and level tops
      points: [[-300, 8], [0, 20], [70, 42], [115, 70], [150, 140], [175, 152], [215, 175], [255, 262],
               [285, 275], [700, 310]]
      source:
        type: landmasses
        size: 16000
        land: 0.6
        height: 350
        plateaus: 0.3
        ruggedness: 0.75
        rivers: 0       # dry washes
        lakes: 0
        cliffs: 0
        uplift: {type: noise, scale: 2200, octaves: 2, factor: 0.9, offset: 0.6}
    b: {type: noise, name: swells, sum: ridged, scale: 700, octaves: 7, persistence: 0.46, factor: 7}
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
  shift: 6
  shift_scale: 1400
  colours: [[186, 96, 58], [214, 138, 84], [150, 76, 56], [232, 200, 160], [198, 114, 70], [128, 82, 70],
            [220, 164, 104]]
