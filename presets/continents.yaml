# Continents thousands of km across, whose landscapes follow from their plates and climate
farfell: 1
seed: 1
spacing: 2
view_size: 262144
height: &land
  type: continents
climate:
  temperature: {type: region, of: *land, trait: temperature}
  moisture: {type: region, of: *land, trait: moisture}
  cooling: 5.5
  rain_shadow: 0.4
  reach: 60000
  variety: 0.06
