# Rolling hills and lakes: plain Perlin fBm
farfell: 1
seed: 1
view_size: 2048
height:
  type: noise
  basis: perlin
  scale: 512
  octaves: 8
  lacunarity: 2
  persistence: 0.5
  factor: 120
  offset: 24
