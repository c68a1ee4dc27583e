farfell: 1
seed: 8
view_size: 600
nodes:
  hills: {type: noise, scale: 180, octaves: 4, factor: 45, offset: 30}
  pad: {type: stamp, source: hills, x: -20, z: 12.5, radius: 55, height: 33, blend: 30}
  mound: {type: stamp, source: pad, mode: raise, x: 170, z: -150, radius: 40, height: {type: noise, scale: 30, offset: 9}}
  quarry: {type: stamp, source: mound, shape: polygon, mode: lower, height: 14, blend: 12, x: -200, z: -180,
           points: [[0, 0], [120, 15], [60, 45], [90, 110], [-15, 80]]}
  road: {type: stamp, source: quarry, shape: path, mode: cut, width: 14, blend: 18,
         points: [[-280, 150], [-40, 190], [250, 90]], heights: [10, 22, 16]}
height: {type: stamp, source: road, shape: path, mode: fill, height: 48, points: [[120, -40], [160, 260]]}
