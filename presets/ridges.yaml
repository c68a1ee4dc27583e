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
    type: add
    a:
      type: multiply
      a:
        type: curve
        name: ranges
        points: [[-1, 20], [-0.25, 70], [0.1, 220], [0.5, 800], [1, 1900]]
        source: {type: noise, basis: simplex, sum: ridged, scale: 11000, octaves: 4, persistence: 0.42}
      b:                # in proportion to the height
        type: noise
        name: crags
        sum: ridged
        scale: 1500
        octaves: 9
        persistence: 0.5
        factor: 0.42
        offset: 0.72
        salt: 1
    b: {type: noise, name: foothills, scale: 1300, octaves: 8, persistence: 0.47, factor: 130, offset: -30, salt: 2}
climate: {temperature: 13, cooling: 11, moisture: 0.64, rain_shadow: 0.3, variety: 0.1}
surface: {rock_slope: 48}
