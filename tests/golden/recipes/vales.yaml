# Solved at 128 m and seen at 16 and 1 m, so that every level of weathering counts.
farfell: 1
seed: 4
view_size: 1536
height: {type: landmasses, size: 60000, height: 500, lowland: 0.9, soil: 0.9, sediment: 0.8,
         coast: {type: radial, radius: 5000, inside: 1, outside: -1}}
