farfell: 1
seed: 6
view_size: 2400
height:
  type: erode
  area: [-1200, -1200, 1200, 1200]
  rivers: 0.8
  source: {type: radial, radius: 1100, inside: 160, outside: -20}
features:
  - {type: lake, name: mere, x: -300, z: 200, radius: 120}
  - {type: lake, points: [[100, -500], [300, -450], [200, -300]], level: 90, outflow: none}
  - {type: river, name: ash, width: 8, max_cut: 200, points: [[30, 20], [400, 200], [1150, 100]]}
  - {type: pad, x: 0, z: 600, radius: 60}
