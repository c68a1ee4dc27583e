farfell: 1
seed: 4
view_size: 5000
height: {type: landmasses, size: 3500, land: 0.6, height: 60, karst: 0.7}
