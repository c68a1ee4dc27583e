# Sharp noise mountains over wide valleys, with no erosion
farfell: 1
seed: 1
view_size: 16384
height:
  type: warp
  distance: 420
  scale: 2400
  octaves: 3
  source:
    type: multiply
    a:                  # the ranges
      type: curve
      points: [[-1, -60], [-0.25, 10], [0.1, 160], [0.5, 850], [1, 2300]]
      source: {type: noise, basis: simplex, sum: ridged, scale: 9000, octaves: 4, persistence: 0.42}
    b:                  # crags, in proportion to the height
      type: noise
      sum: ridged
      scale: 1100
      octaves: 9
      persistence: 0.46
      factor: 0.32
      offset: 0.8
      salt: 1
