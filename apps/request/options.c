#include "options.h"

enum {
    WRITERS = CLI_MAP | CLI_MESH,
    SAMPLERS = WRITERS | CLI_INFO,
    ALL = SAMPLERS | CLI_RECIPE | CLI_EXPORT | CLI_ROUTE | CLI_VIEW,
    MAX_THREADS = 1024,
    MAX_RESOLUTION = 8192
};

#define AT(field) .offset = offsetof(cli_request, field)
#define WITHIN(low_, high_) .low = (low_), .high = (high_)
#define HEADING(text, commands) text, "", commands, .kind = CLI_HEADING

/* clang-format off */
const cli_option cli_options[] = {
    {HEADING("Output", ALL & ~CLI_VIEW)},
    {"output", "FILE", WRITERS | CLI_RECIPE, CLI_TEXT, "The file to write, or - for standard output", AT(output), .letter = 'o'},
    {"output", "FILE", CLI_ROUTE, CLI_TEXT, "The file to write, or -; without one, only the summary is printed", AT(output), .letter = 'o'},
    {"output", "DIR", CLI_EXPORT, CLI_TEXT, "The folder to fill; an unfinished export there goes on", AT(output), .letter = 'o'},
    {"for", "unreal|unity|godot|gltf|3dtiles", CLI_EXPORT, CLI_TEXT, "The engine, or the kind of tiles", AT(target), .parameter = "target"},
    {"props", "SHARE", CLI_EXPORT, CLI_NUMBER, "How many of the trees and rocks to list, 0 to 1; default: all, or on a tile over 8 km wide as many as 8 km would hold", AT(export.props), WITHIN(0, 1)},
    {"format", "png|pgm|r16|r32|raw|exr|tif|terrain-rgb|terrarium", CLI_MAP, CLI_TEXT, "Default: by the file's extension", AT(format)},
    {"format", "glb|obj|ply|stl", CLI_MESH, CLI_TEXT, "Default: by the file's extension", AT(format)},
    {"format", "yaml|c", CLI_RECIPE, CLI_TEXT, "c gives the calls that build it with the core library alone", AT(format)},
    {"format", "csv|geojson|glb", CLI_ROUTE, CLI_TEXT, "Default: by the file's extension", AT(format)},
    {"json", "", CLI_INFO, CLI_FLAG, "Print JSON", AT(json)},
    {"layer", "L", CLI_MAP, CLI_LAYER, "Default height; relief is the shaded map", AT(map.layer)},
    {"out-range", "LO,HI", CLI_MAP | CLI_EXPORT, CLI_PAIR, "What black and white stand for; default: the world's range", AT(out_range), WITHIN(-1e12, 1e12), .parameter = "low,high"},
    {"bits", "8|16", CLI_MAP, CLI_INTEGER, "For a file of integers", AT(map.bits), WITHIN(8, 16)},
    {"holes", "", WRITERS, CLI_FLAG, "Leave holes where a heightmap has no data, in place of filling", AT(holes)},

    {HEADING("Window (default: a whole heightmap, or fine land near the origin)", SAMPLERS)},
    {"origin", "X,Z", SAMPLERS, CLI_PAIR, "The north-west sample, in metres east and south", AT(origin), WITHIN(-FFL_MAX_POSITION, FFL_MAX_POSITION)},
    {"size", "W[xH]", SAMPLERS, CLI_SIZE, "Samples across and down", AT(size), WITHIN(1, FFL_MAX_SIDE)},
    {"spacing", "M[xM]", SAMPLERS, CLI_SPACINGS, "Metres between samples", AT(spacing), WITHIN(FFL_MIN_SPACING, FFL_MAX_SPACING)},

    {HEADING("Tiles (default: over a whole heightmap, or one on fine land near the origin)", CLI_EXPORT)},
    {"tiles", "C[xR]", CLI_EXPORT, CLI_SIZE, "Columns and rows of tiles", AT(tiles), WITHIN(1, FFL_MAX_SIDE), .parameter = "columns,rows"},
    {"size", "N", CLI_EXPORT, CLI_SIZE, "Samples on a tile's side; the default suits the target", AT(size), WITHIN(1, FFL_MAX_SIDE)},
    {"origin", "X,Z", CLI_EXPORT, CLI_PAIR, "The north-west sample, in metres east and south", AT(origin), WITHIN(-FFL_MAX_POSITION, FFL_MAX_POSITION)},
    {"spacing", "M[xM]", CLI_EXPORT, CLI_SPACINGS, "Metres between samples; default: the source's own", AT(spacing), WITHIN(FFL_MIN_SPACING, FFL_MAX_SPACING)},
    {"shard", "K/N", CLI_EXPORT, CLI_TEXT, "Make only share K of N, counting from 0", AT(shard)},

    {HEADING("Meshes, for gltf and 3dtiles", CLI_EXPORT)},
    {"max-error", "M", CLI_EXPORT, CLI_NUMBER, "Metres that a mesh may miss any sample by; default: spacing / 4", AT(max_error), WITHIN(0, 1e9)},
    {"grid", "", CLI_EXPORT, CLI_FLAG, "Make every sample a vertex; for gltf", AT(export.grid)},
    {"levels", "N", CLI_EXPORT, CLI_INTEGER, "Levels of detail; default 1, or 3 for 3dtiles", AT(export.levels), WITHIN(1, 6)},
    {"split", "", CLI_EXPORT, CLI_FLAG, "At most 65,535 vertices in a primitive", AT(export.split)},
    {"quantize", "", CLI_EXPORT, CLI_FLAG, "Store vertices as small integers", AT(export.quantize)},
    {"compress", "", CLI_EXPORT, CLI_FLAG, "Compress geometry with meshoptimizer", AT(export.compress)},

    {HEADING("Mesh", CLI_MESH)},
    {"topology", "list|strip", CLI_MESH, CLI_CHOICE, "A strip is for a full grid in a GLB; default list", AT(mesh.topology)},
    {"winding", "ccw|cw", CLI_MESH, CLI_CHOICE, "As seen from above; default: facing up", AT(mesh.winding), .low = FFL_WINDING_CCW},
    {"diagonal", "nw-se|ne-sw", CLI_MESH, CLI_CHOICE, "The corners that a cell's triangles share; default nw-se", AT(mesh.diagonal)},
    {"axes", "gltf|unity|unreal|z-up", CLI_MESH, CLI_CHOICE, "Default gltf (Y up), or z-up for STL", AT(mesh.axes)},
    {"attributes", "LIST", CLI_MESH, CLI_WORDS, "What a vertex holds besides its position", AT(mesh.attributes), .high = 3, .choices = "normal|tangent|uv|colour|position|none"},
    {"uv-repeat", "M", CLI_MESH, CLI_NUMBER, "Repeat UVs every M metres; default: 0 to 1 across", AT(mesh.uv_repeat), WITHIN(0, 1e9)},
    {"exaggerate", "X", CLI_MESH, CLI_NUMBER, "Multiply heights", AT(mesh.exaggerate), WITHIN(1e-6, 1e6)},
    {"bake", "", CLI_MESH, CLI_FLAG, "Put normal and colour textures in a GLB", AT(mesh.bake)},

    {HEADING("Fewer triangles, and printing", CLI_MESH)},
    {"max-error", "M", CLI_MESH, CLI_NUMBER, "Metres that the mesh may miss any sample by", AT(max_error), WITHIN(0, 1e9)},
    {"max-triangles", "N", CLI_MESH, CLI_COUNT, "The most triangles; the error reached is reported", AT(max_triangles), WITHIN(2, 1e12)},
    {"effort", "normal|high", CLI_MESH, CLI_CHOICE, "High takes longer, for fewer triangles", AT(effort)},
    {"skirt", "M", CLI_MESH, CLI_NUMBER, "Hang a wall this far down from the outline", AT(skirt), WITHIN(0, 1e9)},
    {"base", "M", CLI_MESH, CLI_NUMBER, "Close into a solid, this thick under the lowest point", AT(base), WITHIN(0, 1e9)},
    {"print-width", "MM", CLI_MESH, CLI_NUMBER, "Scale to this width; --base and --skirt are then in mm too", AT(mesh.print_width), WITHIN(1e-3, 1e6)},

    {HEADING("From one place to another", CLI_ROUTE)},
    {"from", "X,Z", CLI_ROUTE, CLI_PAIR, "The start, in metres east and south", AT(from), WITHIN(-FFL_MAX_POSITION, FFL_MAX_POSITION)},
    {"to", "X,Z", CLI_ROUTE, CLI_PAIR, "The end, 10 m to 200 km away", AT(to), WITHIN(-FFL_MAX_POSITION, FFL_MAX_POSITION)},
    {"way", "rail|road", CLI_ROUTE, CLI_CHOICE, "Default rail", AT(way)},
    {"max-deck", "M", CLI_ROUTE, CLI_NUMBER, "The tallest bridge; default 120, or 60 for a road", AT(max_deck), WITHIN(10, 10000)},

    {HEADING("Or the world's main line", CLI_ROUTE)},
    {"length", "M", CLI_ROUTE, CLI_NUMBER, "Metres of it; default: one leg, of some 12 km", AT(length), WITHIN(1, 1e8)},
    {"leg", "N", CLI_ROUTE, CLI_COUNT, "Start where this leg does; default 0, and higher legs lie east", AT(leg), WITHIN(-1e9, 1e9)},
    {"west", "", CLI_ROUTE, CLI_FLAG, "Go the other way, toward lower legs", AT(line.west)},

    {HEADING("Limits", CLI_ROUTE)},
    {"max-grade", "G", CLI_ROUTE, CLI_NUMBER, "Metres of rise a metre; default 0.035, or 0.1 for a road", AT(max_grade), WITHIN(0.001, 0.5)},
    {"min-radius", "M", CLI_ROUTE, CLI_NUMBER, "Of curves; default 300, or 15 for a road", AT(min_radius), WITHIN(5, 5000)},

    {HEADING("Track, in a GLB (it fits farfell mesh with the same window)", CLI_ROUTE)},
    {"detail", "near|middle|far", CLI_ROUTE, CLI_CHOICE, "Default: near up to 25 km, middle up to 200 km", AT(line.detail)},
    {"origin", "X,Z", CLI_ROUTE, CLI_PAIR, "The window's north-west sample, which is the file's 0", AT(origin), WITHIN(-FFL_MAX_POSITION, FFL_MAX_POSITION)},
    {"size", "W[xH]", CLI_ROUTE, CLI_SIZE, "The window's samples across and down", AT(size), WITHIN(1, FFL_MAX_SIDE)},
    {"spacing", "M[xM]", CLI_ROUTE, CLI_SPACINGS, "Metres between them", AT(spacing), WITHIN(FFL_MIN_SPACING, FFL_MAX_SPACING)},

    {HEADING("Picture", CLI_VIEW)},
    {"screenshot", "FILE", CLI_VIEW, CLI_TEXT, "Write a PNG at full detail and exit; needs no display", AT(view.screenshot)},
    {"resolution", "WxH", CLI_VIEW, CLI_PIXELS, "Of the window or the screenshot; default 1280x720", AT(view.resolution), WITHIN(1, MAX_RESOLUTION)},
    {"samples", "N", CLI_VIEW, CLI_INTEGER, "Frames averaged in a screenshot; default 8", AT(view.samples), WITHIN(1, 1024)},
    {"quality", "low|medium|high|ultra", CLI_VIEW, CLI_CHOICE, "Default high, or low in a window with no GPU", AT(view.quality)},
    {"camera", "WHERE", CLI_VIEW, CLI_CAMERA, "X,Y,Z[,HEADING[,PITCH]], where +Y counts from the ground, or a name", AT(view.camera), WITHIN(-1e12, 1e12), .choices = CLI_CAMERAS},
    {"fov", "DEGREES", CLI_VIEW, CLI_NUMBER, "Vertical field of view; default 50", AT(view.field_of_view), WITHIN(MIN_FIELD_OF_VIEW, MAX_FIELD_OF_VIEW)},
    {"distance", "M", CLI_VIEW, CLI_NUMBER, "View distance; default 50000", AT(view.distance), WITHIN(MIN_DISTANCE, MAX_DISTANCE)},
    {"time", "HOUR", CLI_VIEW, CLI_NUMBER, "Time of day; default 16.9", AT(view.hour), WITHIN(FIRST_HOUR, LAST_HOUR)},
    {"clouds", "SHARE", CLI_VIEW, CLI_NUMBER, "Of the sky; default 0.4", AT(view.clouds), WITHIN(0, 1)},
    {"haze", "AMOUNT", CLI_VIEW, CLI_NUMBER, "Default 1, a clear day", AT(view.haze), WITHIN(0, MAX_HAZE)},
    {"texture", "FILE", CLI_VIEW, CLI_TEXT, "Repeat this PNG, JPEG, TGA or BMP over the ground, in place of the materials", AT(view.texture)},
    {"texture-size", "M", CLI_VIEW, CLI_NUMBER, "Metres that it covers; default 16", AT(view.texture_metres), WITHIN(0.01, 1e6)},
    {"layer", "L", CLI_VIEW, CLI_LAYER, "Colour the ground by a layer", AT(view.layer)},
    {"show", "LIST", CLI_VIEW, CLI_WORDS, "Ways to inspect the mesh", AT(view.show), .high = 5, .choices = "wireframe|levels|back-faces|strips|axes|bare", .adds_up = true},

    {HEADING("The train (each of these starts it, as does --camera cab, chase or trackside)", CLI_VIEW)},
    {"train", "", CLI_VIEW, CLI_FLAG, "Ride the main line, with a railway added if the recipe has none", AT(view.train)},
    {"at", "M", CLI_VIEW, CLI_NUMBER, "Metres along the line; default: at the first station", AT(view.at), WITHIN(-1e7, 1e7)},
    {"leg", "N", CLI_VIEW, CLI_COUNT, "The leg of the line that --at counts from; default 0", AT(view.leg), WITHIN(-1e7, 1e7)},
    {"speed", "KMH", CLI_VIEW, CLI_NUMBER, "To start at and hold; below 0 to go backward. Default: pull away", AT(view.speed), WITHIN(-TOP_KMH, TOP_KMH)},
    {"look", "TURN,TILT[,M]", CLI_VIEW, CLI_TRIPLE, "Degrees from the way ahead, and the chase camera's distance", AT(view.look), WITHIN(-1e7, 1e7)},

    {HEADING("Where to look for a viewpoint (default: a whole heightmap, or fine land near the origin)", CLI_VIEW)},
    {"origin", "X,Z", CLI_VIEW, CLI_PAIR, "The north-west corner, in metres east and south", AT(origin), WITHIN(-1e12, 1e12)},
    {"size", "W[xH]", CLI_VIEW, CLI_SIZE, "Samples across and down", AT(size), WITHIN(2, FFL_MAX_SIDE)},
    {"spacing", "M[xM]", CLI_VIEW, CLI_SPACINGS, "Metres between samples", AT(spacing), WITHIN(FFL_MIN_SPACING, FFL_MAX_SPACING)},

    {HEADING("Recipe", ALL)},
    {"seed", "N", ALL, CLI_SETTING, "Any whole number below 2^64", .prefix = "seed="},
    {"set", "PATH=VALUE", ALL, CLI_SETTING, "Override a parameter, such as height.octaves=6; may be repeated", .prefix = "", .adds_up = true},
    {"railway", "", ALL, CLI_FLAG, "Shape the ground to carry the main line", AT(railway)},

    {HEADING("Facts that a heightmap file does not state", ALL)},
    {"range", "LO,HI", ALL, CLI_SETTING, "Metres that black and white stand for", .prefix = "heightmap.range="},
    {"normalize", "LO,HI", ALL, CLI_SETTING, "Stretch the file's lowest and highest value to these", .prefix = "heightmap.normalize="},
    {"pixel-size", "M[xM]", ALL, CLI_SETTING, "Metres between pixels; default 1", .prefix = "heightmap.pixel_size="},
    {"raw-size", "WxH", ALL, CLI_SETTING, "Of a file with no header; default: a square", .prefix = "heightmap.raw_size="},
    {"raw-type", "u8|u16le|u16be|i16le|i16be|f32", ALL, CLI_SETTING, "Of a file with no header; default: found from its name and content", .prefix = "heightmap.raw_type="},
    {"channel", "C", ALL, CLI_SETTING, "red (the default), green, blue, alpha, a band from 1, or the name of a variable or table", .prefix = "heightmap.channel="},
    {"encoding", "terrain-rgb|terrarium", ALL, CLI_SETTING, "For heights packed in colours; default: found from the picture", .prefix = "heightmap.encoding="},
    {"nodata", "V", ALL, CLI_SETTING, "The height that marks a void, as farfell info shows it; default: the file's own", .prefix = "heightmap.nodata="},
    {"decimal-mark", "point|comma", ALL, CLI_SETTING, "Of a text file whose numbers, such as 1,200, could be read two ways", .prefix = "heightmap.decimal_mark="},
    {"height-unit", "metres|feet|us-feet", ALL, CLI_SETTING, "Of the stored values; default: the file's own, or metres", .prefix = "heightmap.height_unit="},

    {HEADING("Clean-up, applied in this order", ALL)},
    {"deterrace", "", ALL, CLI_FLAG, "Smooth away the steps of an 8-bit or whole-metre heightmap", AT(changes.clean_up.deterrace)},
    {"blur", "M", ALL, CLI_NUMBER, "Gaussian blur; M is its standard deviation in metres", AT(changes.clean_up.blur), WITHIN(0, 1e6)},
    {"invert", "", ALL, CLI_FLAG, "Swap high and low", AT(changes.clean_up.invert)},
    {"gamma", "G", ALL, CLI_NUMBER, "Raise heights, as shares of their range, to this power", AT(changes.clean_up.gamma), WITHIN(0.01, 16)},
    {"border", "M", ALL, CLI_NUMBER, "Add a level frame this wide around a heightmap", AT(changes.clean_up.border), WITHIN(0, 1e9)},
    {"border-height", "M", ALL, CLI_NUMBER, "The frame's height; default: the lowest ground", AT(changes.clean_up.border_height), WITHIN(-1e9, 1e9)},

    {HEADING("General", ALL | CLI_CHECK)},
    {"threads", "N", ALL, CLI_INTEGER, "Never changes the result; default: one for each core", AT(threads), WITHIN(0, MAX_THREADS)},
    {"quiet", "", ALL | CLI_CHECK, CLI_FLAG, "No progress bar or summary; notes and errors still show", AT(quiet), .letter = 'q'},
    {"version", "", CLI_VIEW, CLI_FLAG, "Print the version", AT(version)},
    {"help", "", ALL | CLI_CHECK, CLI_FLAG, "Show the options", AT(help), .letter = 'h'},
    {0},
};
/* clang-format on */
