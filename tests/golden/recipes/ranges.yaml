# Solved at 128 m and seen at 16 and 1 m, so that every level of weathering counts.
farfell: 1
seed: 4
view_size: 1536
height: {type: landmasses, size: 60000, height: 1500, ice: 0.65, soil: 0.7,
         coast: {type: radial, radius: 5000, inside: 1, outside: -1}}
