# Tropical noise islands, reefs and lagoons in an endless ocean
farfell: 1
seed: 1
view_size: 8192
height:
  type: add
  a:
    type: add
    a:
      type: curve       # from the deep, over a reef and its sandy rim, across a lagoon, to a shore
      points: [[-1, -320], [-0.05, -130], [0.13, -30], [0.195, -2.5], [0.235, 1.2], [0.275, -1.5],
               [0.37, -6], [0.48, -2], [0.53, 3], [1, 40]]
      source: &outline
        type: warp
        distance: 480
        scale: 1500
        octaves: 5
        source: {type: noise, basis: simplex, scale: 5200, octaves: 3, persistence: 0.35}
    b: {type: noise, name: coral, scale: 420, octaves: 7, persistence: 0.55, factor: 9, salt: 1}
  b:
    type: multiply      # a craggy hill behind the shore
    a: {type: curve, points: [[0.5, 0], [0.53, 0], [0.65, 170], [1, 620]], source: *outline}
    b: {type: noise, name: crags, sum: ridged, scale: 800, octaves: 8, factor: 0.75, offset: 0.55, salt: 2}
climate: {temperature: 26, moisture: 0.76, variety: 0.1}
surface:
  woods: 0.44
  rock_slope: 48
  beach_height: 2.2
  patch_size: 900
  sand: [242, 230, 196]
  grass: [122, 156, 78]
  forest: [62, 112, 62]
