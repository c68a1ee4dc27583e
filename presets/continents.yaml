# Continents thousands of km across, whose landscapes follow from their plates and climate
farfell: 1
seed: 1
spacing: 2
main_line: valleys
line_on: origin
line_size: 1048576
view_size: 1048576
view_on: origin
height:
  type: dunes
  wind: 252
  source: &land {type: continents}
  sand: {type: region, of: *land, trait: sand}
  shifting: {type: noise, name: winds, basis: simplex, scale: 240000, octaves: 1, factor: 1.1, offset: 0.5}
climate:
  temperature: {type: region, of: *land, trait: temperature}
  moisture: {type: region, of: *land, trait: moisture}
  wind: 252
  cooling: 6
  rain_shadow: 0.3
  reach: 60000
  variety: 0.06
surface: {snow_line: -4}
