farfell: 1
seed: 7
height:
  type: border
  width: 25
  level: [-4]
  fade: 12
  source:
    type: gamma
    power: 1.6
    source:
      type: invert
      source:
        type: blur
        radius: 3.5
        source:
          type: deterrace
          step: 1.2
          source: {type: heightmap, file: sidecar-8-bit.png, range: [-20.5, 280], pixel_size: [6, 7.5], filter: linear}
