farfell: 1
seed: 12
view_size: 1200
height: {type: noise, scale: 700, octaves: 4, factor: 50, offset: 25}
features:
  - {type: peak, form: hill, x: 250, z: -250, radius: 250, height: 110}
  - {type: road, points: [[-500, 100], [0, 0], [250, -250]]}
  - {type: road, width: 4, material: soil, max_grade: 0.15, points: [[-150, -300], [-100, 350]]}
  - {type: road, way: rail, points: [[-550, 450], [550, 300]]}
