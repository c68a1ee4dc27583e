# Eroded lands of up to 200 km, with long ranges, wide plains and large rivers
farfell: 1
seed: 1
spacing: 2
view_size: 262144
height:
  type: landmasses
  size: 200000
  land: 0.33
  height: 3400
  ruggedness: 0.45
  rivers: 0.45
climate:
  temperature: 16
  cooling: 8.5
  moisture: 0.53
  rain_shadow: 0.8
  reach: 60000
  variety: 0.5
  scale: 260000
