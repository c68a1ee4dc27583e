farfell: 1
seed: 4
view_size: 5000
height: &land {type: continents}
climate:
  temperature: {type: region, of: *land, trait: temperature}
