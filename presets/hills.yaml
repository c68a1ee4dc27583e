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
climate: {moisture: 0.56, variety: 0.05}
surface: {woods: 0.4, beach_height: 1.5, patch_size: 700}
