# A cave plan from a cellular automaton: winding chambers between walls of banded rock
farfell: 1
seed: 1
spacing: 1
view_size: 1024
height:
  type: ledges
  steepness: 4
  source:
    type: add
    a:
      type: curve       # from the floor, up a foot of rubble and the wall, to the top of the rock
      points: [[0, 0], [0.3, 1.5], [0.45, 6], [0.62, 30], [0.8, 35], [1, 37]]
      source:
        type: warp      # hides the grid of cells
        distance: 15
        scale: 44
        octaves: 4
        source: {type: automaton, name: plan, cell_size: 11, fill: 0.5, steps: 5}
    b: {type: noise, name: floor, scale: 150, octaves: 7, persistence: 0.48, factor: 11, offset: 2.6}
climate: {temperature: 17, cooling: 0, moisture: 0.31, water: 1, variety: 0.05, rain_shadow: 0, reach: 400}
surface: {beach_height: 0.7, patch_size: 512, woods: 0.4, soil: [170, 152, 124]}
strata:
  thickness: 2.2
  hard: 0.4
  stain: 0.5
  colours: [[176, 160, 136], [150, 136, 120], [198, 184, 158], [128, 118, 110], [170, 140, 108]]
scatter: {cell_size: 4, tree_height: 8}
