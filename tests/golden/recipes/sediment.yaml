farfell: 1
seed: 4
view_size: 5000
view_on: rivers
height: {type: landmasses, size: 3500, land: 0.6, height: 120, lowland: 0.6, sediment: 0.9,
         soil: {type: noise, scale: 700, factor: 0.7, offset: 0.6}}
