farfell: 1
seed: 18446744073709551557
view_size: 700
height:
  type: add
  a:
    type: add
    a: {type: noise, factor: 90}
    b: {type: noise, basis: simplex, sum: ridged, scale: 130.7, octaves: 5, lacunarity: 2.13, persistence: 0.43,
        factor: 21, offset: 3.3, salt: 7}
  b:
    type: add
    a:
      type: add
      a: {type: noise, basis: value, sum: billow, scale: 60, octaves: 3, period: 300, factor: 6}
      b: {type: noise, dimensions: 3, slice: 12.5, scale: 90, octaves: 2, factor: 5}
    b:
      type: multiply
      a: {type: noise, basis: cellular, cell: f2-f1, scale: 80, octaves: 2, factor: 4}
      b: {type: noise, basis: cellular, cell: value, scale: 210, octaves: 1, offset: 1.1}
