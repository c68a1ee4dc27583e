farfell: 1
seed: 4
view_size: 5000
height: {type: landmasses, size: 3500, land: 0.5, height: 250, lowland: 0.4, soil: 0.7, waves: 1, swell: 40}
