farfell: 1
seed: 9
height: {type: noise, scale: 2600, octaves: 4, factor: 130, offset: 45}
railway: {}
