# Desert mesas and canyons, with cliffs where the red rock has hard bands
farfell: 1
seed: 1
spacing: 2
main_line: valleys
line_size: 16384
view_size: 16384
height:
  type: ledges
  steepness: 7
  source:
    type: curve         # the sea becomes a dry lake; then come pediments, and three storeys of slope, cliff and bench
    points: [[-6, 18], [0, 20], [60, 48], [130, 72], [260, 110], [330, 160], [350, 200], [380, 210], [520, 240],
             [640, 305], [700, 360], [730, 445], [760, 458], [980, 480], [1040, 530], [1060, 580], [1700, 620]]
    source:
      type: landmasses
      size: 100000
      land: 0.6
      height: 1200
      lowland: 0.25
      sediment: 0.5
      ruggedness: 0.5
      rivers: 0         # dry washes
      lakes: 0
      cliffs: 0
      uplift: {type: noise, basis: simplex, scale: 9000, octaves: 2, factor: 0.6, offset: 0.55}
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
