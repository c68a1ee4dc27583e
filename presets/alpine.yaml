# Great ranges that ice has carved into horns, cirques and troughs with flat floors
farfell: 1
seed: 1
spacing: 2
main_line: valleys
line_size: 49152
view_size: 49152
height:
  type: landmasses
  size: 140000
  land: 0.6
  height: 3000
  ruggedness: 0.25
  lakes: 0
  rivers: 0.22
  ice: {type: noise, name: snowfall, basis: simplex, scale: 45000, octaves: 1, factor: 0.14, offset: 0.7, salt: 1}
  sediment: 0.3
  soil: 0.65
  faults: 0.3
  uplift: {type: noise, basis: simplex, sum: ridged, scale: 60000, octaves: 3, factor: 0.35, offset: 0.6}
climate:
  temperature: 9.5
  cooling: 6.5
  moisture: 0.66
  rain_shadow: 0.25
  variety: 0.1
surface: {rock_slope: 48, snow_line: -0.5, woods: 0.45, drifts: 1}
