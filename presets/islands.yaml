# Mountainous eroded islands of 5 to 40 km, with rivers and lakes, a few km apart
farfell: 1
seed: 1
spacing: 2
view_size: 32768
height:
  type: landmasses
  size: 40000
  land: 0.37
  height: 1900
climate:
  temperature: 16.5
  cooling: 15         # twice the Earth's, so that these peaks rise from forest to snow
  reach: 10000
  variety: 0.15
surface: {woods: 0.44, snow_line: -2}
