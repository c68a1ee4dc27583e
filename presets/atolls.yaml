# Low noise islands, reefs and lagoons in an endless ocean
farfell: 1
seed: 1
view_size: 8192
height:
  type: add
  a:
    type: curve         # from the deep, over a reef and its sandy rim, across a lagoon, to a hill
    points: [[-1, -260], [-0.05, -90], [0.13, -24], [0.2, -3], [0.235, 3.2], [0.275, -1.5], [0.34, -9],
             [0.43, -3], [0.47, 3], [0.56, 60], [1, 420]]
    source:
      type: warp
      distance: 260
      scale: 1300
      octaves: 4
      source: {type: noise, basis: simplex, scale: 5200, octaves: 3, persistence: 0.35}
  b: {type: noise, scale: 420, octaves: 7, persistence: 0.55, factor: 9, salt: 1}
