farfell: 1
seed: 5
height: {type: noise, scale: 300, factor: 30, offset: 40}
place: {origin: [8, 46]}
