# The regions alone, since solving a continent is slow. Its ground is held by a scene and by its preset.
farfell: 1
seed: 6
view_size: 4000000
height:
  type: multiply
  a: {type: region, of: &land {type: continents}, trait: temperature}
  b: {type: region, of: *land, trait: moisture}
