farfell: 1
seed: 4
view_size: 5000
height: {type: landmasses, size: 3500, land: 0.6, height: 150, youth: 0.7, beds: 0.8, folds: 0.8, fold_width: 600}
