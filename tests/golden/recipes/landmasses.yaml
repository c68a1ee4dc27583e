farfell: 1
seed: 4
view_size: 5000
height: {type: landmasses, size: 3500, land: 0.5, height: 380, plateaus: 0.2, ruggedness: 0.6, rivers: 0.8,
         lakes: 0.7, cliffs: 0.6, salt: 1}
