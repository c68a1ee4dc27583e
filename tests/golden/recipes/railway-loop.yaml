farfell: 1
seed: 10
height: {type: heightmap, file: sidecar-8-bit.png, range: [-150, 400], pixel_size: 120}
railway: {max_grade: 0.05, min_radius: 150}
