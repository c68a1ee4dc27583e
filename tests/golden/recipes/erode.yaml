farfell: 1
seed: 6
view_size: 1500
height:
  type: erode
  source: {type: radial, radius: 650, inside: 240, outside: -30}
  area: [-750, -750, 750, 750]
  fidelity: 0.7
  roughen: 0.6
  ruggedness: 0.4
  rivers: 0.9
  lakes: 0.6
  cliffs: 0.3
  salt: 2
