farfell: 1
seed: 3
height: {type: noise, scale: 300, octaves: 2, factor: 40, offset: 20}
