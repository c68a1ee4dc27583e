farfell: 1
seed: 6
view_size: 2400
height: {type: noise, name: land, scale: 900, factor: 40, offset: 60}
features:
  - {type: peak, x: -600, z: -600, radius: 600, height: 400}
  - {type: peak, form: hill, points: [[100, -1100], [1100, -900], [700, -100]], height: 200}
  - {type: peak, form: mesa, x: -600, z: 600, radius: 500, height: 220, salt: 1}
  - {type: peak, form: volcano, x: 300, z: 300, radius: 800, height: 380, rugged: 1.5}
  - {type: pad, x: 30, z: 20, radius: 25, material: soil}
  - {type: pad, points: [[-200, 0], [-90, 60], [-40, 200]], width: 20, height: 70, slope: 0.8}
  - {type: paint, props: bushes, x: 90, z: 90, radius: 50, soft: 30}
  - {type: paint, props: none, material: sand, mask: {type: curve, source: land, points: [[60, 0], [90, 1]]}}
