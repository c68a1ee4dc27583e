farfell: 1                      # The version of the recipe format
seed: 0                         # Any whole number below 2^64
sea_level: 0                    # Ground below this is under water [m]
spacing: 2                      # The level of detail on which trees and other things stand [m]
view_size: 1024                 # The width of the default window, which has 1025 samples [m]
height:                         # The ground [m]
  type: heightmap               # An elevation file or raster; beyond it, its edge at that spacing is repeated
  file: ramp.pgm                # The path, from the recipe's folder
  # range:                      # What black and white stand for [m]
  # normalize:                  # Stretches the file's lowest and highest value to these [m]
  # pixel_size:                 # Between pixels: one number, or across and down [m]
  # raw_size:                   # The width and height of a file with no header
  raw_type: auto                # The samples of a file with no header [auto | u8 | u16le | u16be | i16le | i16be | f32]
  # channel:                    # red, green, blue, alpha, or a band's number from 1
  encoding: plain               # How heights are packed in red, green and blue [plain | terrain-rgb | terrarium]
  # nodata:                     # The stored value that marks a void
  height_unit: auto             # Of the file's values [auto | metres | feet | us-feet]
  filter: cubic                 # How the ground runs between samples [cubic | linear]
climate:                        # Temperature and moisture
  temperature: 15               # The yearly mean at sea level [C]
  cooling: 7                    # How fast it gets colder with height [C/km]
  moisture: 0.58                # On open plains: from 0, desert, to 1, rainforest
  wind: 270                     # Where it blows from: 0 is north and 90 east [degrees]
  rain_shadow: 0.6              # How much mountains wet one side and dry the other
  reach: 12000                  # How far downwind mountains and the sea are felt [m]
  water: 0.2                    # Moisture that rivers, lakes and the sea add near them
  variety: 0.25                 # How much regions differ in warmth and moisture
  scale: 30000                  # The width of those regions [m]
  salt: 0                       # Gives another pattern from the same seed
surface:                        # Materials and their colours
  rock_slope: 45                # Steeper ground is mostly bare rock [degrees]
  beach_height: 3               # How far above the sea sand reaches [m]
  tree_line: 4                  # No forest grows where it is colder [C]
  snow_line: -1.5               # Snow lies where it is colder [C]
  woods: 0.5                    # From open country to forest wherever it can grow
  patch_size: 2048              # The width of the largest woods and clearings [m]
  # grass:                      # Red, green and blue; if empty, [112, 146, 78] [sRGB]
  # forest:                     # If empty, [72, 110, 64] [sRGB]
  # scrub:                      # If empty, [126, 130, 80] [sRGB]
  # soil:                       # If empty, [166, 140, 102] [sRGB]
  # sand:                       # If empty, [222, 205, 160] [sRGB]
  # scree:                      # If empty, [158, 156, 146] [sRGB]
  # snow:                       # If empty, [240, 243, 248] [sRGB]
strata:                         # Bands of rock
  period: 64                    # The bands repeat after this height [m]
  thickness: 4                  # The mean thickness of a band [m]
  # colours:                    # Rows of red, green and blue that bands choose from; if empty, warm greys [sRGB]
  hard: 0.3                     # The share of bands that a ledges node makes into cliffs
  stain: 0.15                   # How much soil and scree take the bands' colours
  shift: 4                      # The most that noise moves the bands up or down [m]
  shift_scale: 512              # The width of that noise's waves [m]
  shift_along: both             # The level axes along which the shift changes [both | x]
  salt: 0                       # Gives another pattern from the same seed
scatter:                        # Trees, bushes and boulders
  cell_size: 7                  # The mean distance between trees in a forest [m]
  trees: 1                      # Multiplies the chance of a tree
  bushes: 1                     # Multiplies the chance of a bush
  rocks: 1                      # Multiplies the chance of a boulder
  tree_height: 14               # The mean height of a tree [m]
  salt: 0                       # Gives another pattern from the same seed
# railway:                      # If present, the ground carries the main line
