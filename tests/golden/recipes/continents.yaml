farfell: 1
seed: 6
view_size: 3000
height: &land {type: continents}
climate:
  temperature: {type: region, of: *land, trait: temperature}
  reach: 100
