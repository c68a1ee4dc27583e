farfell: 1
seed: 4
view_size: 5000
height: {type: landmasses, size: 3500, land: 0.6, height: 300, ice: 0.9, faults: 0.7, fold_width: 500, strike: 120}
