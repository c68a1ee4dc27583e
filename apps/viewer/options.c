#include "options.h"

#include "failure.h"
#include "ride.h"
#include "shared/spelling.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HELP_COLUMN = 26, MAX_NAMES = 64, MAX_RESOLUTION = 8192 };

static const double FARTHEST_CAMERA = 1e12;

typedef struct option option;
typedef bool reader(options *o, const option *row, const char *text, ffl_error *error);

struct option {
    const char *name, *value, *help; /* a heading has only help; a flag has no value */
    reader *read;
    size_t offset;
    double low, high;
    const char *prefix; /* of the override that it stands for */
};

static void *field(options *o, const option *row)
{
    return (char *)o + row->offset;
}

/* Returns how many numbers `text` is made of, or 0 if it is anything else. */
static int split_numbers(const char *text, char separator, double *numbers, int most)
{
    for (int count = 0; count < most;) {
        char digits[64], *end;
        size_t length = strcspn(text, (char[]){separator, '\0'});
        if (length == 0 || length >= sizeof digits)
            return 0;
        snprintf(digits, sizeof digits, "%.*s", (int)length, text);
        numbers[count] = strtod(digits, &end);
        if (*end || !isfinite(numbers[count++]))
            return 0;
        if (!text[length])
            return count;
        text += length + 1;
    }
    return 0;
}

/* One or two numbers in range; a lone one stands for both. */
static bool read_numbers(const option *row, const char *text, bool whole, double numbers[2],
                         ffl_error *error)
{
    bool lone_will_do = strchr(row->value, '[') || !strpbrk(row->value, ",x");
    int most = strpbrk(row->value, ",x") ? 2 : 1;
    int count = split_numbers(text, strchr(row->value, ',') ? ',' : 'x', numbers, most);
    bool good = count == 2 || (count == 1 && lone_will_do);
    for (int i = 0; i < count; i++)
        good &= numbers[i] >= row->low && numbers[i] <= row->high &&
                (!whole || numbers[i] == floor(numbers[i]));
    if (!good)
        return FAIL(error, "--%s takes %s, %s from %g to %g, not '%s'", row->name, row->value,
                    most == 2 ? "each"
                    : whole   ? "a whole number"
                              : "a number",
                    row->low, row->high, text);
    numbers[1] = numbers[count - 1];
    return true;
}

static bool read_reals(options *o, const option *row, const char *text, ffl_error *error)
{
    double numbers[2];
    if (!read_numbers(row, text, false, numbers, error))
        return false;
    memcpy(field(o, row), numbers, (strpbrk(row->value, ",x") ? 2 : 1) * sizeof *numbers);
    o->has_origin |= field(o, row) == o->origin;
    o->has_distance |= field(o, row) == &o->settings.distance;
    return true;
}

static bool read_integers(options *o, const option *row, const char *text, ffl_error *error)
{
    double numbers[2];
    if (!read_numbers(row, text, true, numbers, error))
        return false;
    for (int i = 0; i < (strpbrk(row->value, ",x") ? 2 : 1); i++)
        ((int *)field(o, row))[i] = (int)numbers[i];
    return true;
}

static bool read_flag(options *o, const option *row, const char *text, ffl_error *error)
{
    *(bool *)field(o, row) = true;
    return !text || FAIL(error, "--%s takes no value", row->name);
}

static bool read_whole_flag(options *o, const option *row, const char *text, ffl_error *error)
{
    *(int32_t *)field(o, row) = 1;
    return !text || FAIL(error, "--%s takes no value", row->name);
}

static bool read_path(options *o, const option *row, const char *text, ffl_error *error)
{
    *(const char **)field(o, row) = text;
    return *text || FAIL(error, "--%s needs a file's name", row->name);
}

static bool read_screenshot(options *o, const option *row, const char *text, ffl_error *error)
{
    const char *dot = strrchr(text, '.');
    if (dot && !strpbrk(dot, "/\\") && strcmp(dot, ".png") != 0 && strcmp(dot, ".PNG") != 0)
        return FAIL(error, "--screenshot writes a PNG, so '%s' should end in .png", text);
    return read_path(o, row, text, error);
}

static bool read_override(options *o, const option *row, const char *text, ffl_error *error)
{
    if (!*row->prefix && !strchr(text, '='))
        return FAIL(error, "--%s takes %s, such as height.octaves=6, not '%s'", row->name, row->value,
                    text);
    size_t bytes = strlen(row->prefix) + strlen(text) + 1;
    char *setting = malloc(bytes);
    if (!setting)
        return FAIL(error, "out of memory");
    snprintf(setting, bytes, "%s%s", row->prefix, text);
    o->overrides[o->override_count++] = setting;
    return true;
}

static bool find_name(const option *row, const char *text, const char *const *names, int *index,
                      ffl_error *error)
{
    char list[512] = "";
    for (int i = 0; names[i]; i++) {
        if (strcmp(text, names[i]) == 0) {
            *index = i;
            return true;
        }
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", i ? ", " : "", names[i]);
    }
    return FAIL(error, "--%s does not know '%s'; use one of: %s", row->name, text, list);
}

static bool read_quality(options *o, const option *row, const char *text, ffl_error *error)
{
    o->has_quality = true;
    return find_name(row, text, quality_names, &o->settings.quality, error);
}

static bool read_layer(options *o, const option *row, const char *text, ffl_error *error)
{
    const char *names[MAX_NAMES + 1] = {0};
    const ffl_layer_info *info;
    for (int i = 0; i < MAX_NAMES && (info = ffl_layer_get_info((ffl_layer)i)); i++)
        names[i] = info->name;
    return find_name(row, text, names, &o->settings.layer, error);
}

static bool read_toggles(options *o, const option *row, const char *text, ffl_error *error)
{
    const char *names[TOGGLE_COUNT + 1] = {0};
    for (int i = 0; i < TOGGLE_COUNT; i++)
        names[i] = toggles[i].name;
    do {
        char name[64];
        int index, length = (int)strcspn(text, ",");
        snprintf(name, sizeof name, "%.*s", length, text);
        if (!find_name(row, name, names, &index, error))
            return false;
        o->settings.show[index] = true;
        text += length;
    } while (*text++);
    return true;
}

static bool read_camera(options *o, const option *row, const char *text, ffl_error *error)
{
    double n[5] = {0, 0, 0, 0, -10};
    const char *comma = strchr(text, ',');
    o->has_position = comma != NULL;
    for (int view = 0; view < RIDE_VIEWS; view++)
        if (strcmp(text, ride_view_names[view]) == 0) {
            o->ride_view = view;
            o->viewpoint = -1;
            return o->train = true;
        }
    if (!comma && find_name(row, text, viewpoint_names, &o->viewpoint, error))
        return true;
    if (split_numbers(text, ',', n, 5) < 3 || !comma)
        return FAIL(error,
                    "--camera takes X,Y,Z[,HEADING[,PITCH]] or one of air, summit, beach, river, "
                    "orbit, cab, chase and trackside, not '%s'",
                    text);
    if (fabs(n[0]) > FARTHEST_CAMERA || fabs(n[1]) > 1e7 || fabs(n[2]) > FARTHEST_CAMERA ||
        fabs(n[4]) > 90)
        return FAIL(
            error,
            "--camera must have X and Z within %g m, Y within 1e7 m and a pitch of -90 to 90, not '%s'",
            FARTHEST_CAMERA, text);
    o->above_ground = comma[1] == '+';
    o->camera = (camera){.position = {n[0], n[1], n[2]}, .heading = n[3], .pitch = n[4], .pace = 1};
    return true;
}

static bool read_train_number(options *o, const option *row, const char *text, ffl_error *error)
{
    double numbers[2];
    if (!read_numbers(row, text, field(o, row) == &o->leg, numbers, error))
        return false;
    *(double *)field(o, row) = numbers[0];
    return o->train = true;
}

static bool read_look(options *o, const option *row, const char *text, ffl_error *error)
{
    o->train = true;
    o->look_count = split_numbers(text, ',', o->look, 3);
    return (o->look_count >= 2 && fabs(o->look[1]) <= 90) ||
           FAIL(error, "--look takes %s, with a tilt of -90 to 90, not '%s'", row->value, text);
}

#define AT(member) .offset = offsetof(options, member)
#define WITHIN(low_, high_) .low = (low_), .high = (high_)

/* clang-format off */
static const option table[] = {
    {.help = "Picture"},
    {"screenshot", "FILE", "Write a PNG at full detail and exit; needs no display", read_screenshot, AT(screenshot)},
    {"resolution", "WxH", "Of the window or the screenshot; default 1280x720", read_integers, AT(resolution), WITHIN(1, MAX_RESOLUTION)},
    {"samples", "N", "Frames averaged in a screenshot; default 8", read_integers, AT(samples), WITHIN(1, 1024)},
    {"quality", "low|medium|high|ultra", "Default high, or low in a window with no GPU", read_quality, AT(settings.quality)},
    {"camera", "WHERE", "air, summit, beach, river, orbit, cab, chase, trackside, or X,Y,Z[,HEADING[,PITCH]]; +Y is over the ground", read_camera, AT(camera)},
    {"fov", "DEGREES", "Vertical field of view; default 50", read_reals, AT(settings.field_of_view), WITHIN(MIN_FIELD_OF_VIEW, MAX_FIELD_OF_VIEW)},
    {"distance", "M", "View distance; default 50000", read_reals, AT(settings.distance), WITHIN(MIN_DISTANCE, MAX_DISTANCE)},
    {"time", "HOUR", "Time of day; default 16.9", read_reals, AT(settings.hour), WITHIN(FIRST_HOUR, LAST_HOUR)},
    {"clouds", "SHARE", "Default 0.4", read_reals, AT(settings.clouds), WITHIN(0, 1)},
    {"haze", "AMOUNT", "Default 1", read_reals, AT(settings.haze), WITHIN(0, MAX_HAZE)},
    {"texture", "FILE", "Repeat this PNG, JPEG, TGA or BMP over the ground, in place of the materials", read_path, AT(texture)},
    {"texture-size", "M", "Metres that it covers; default 16", read_reals, AT(settings.texture_metres), WITHIN(0.01, 1e6)},
    {"layer", "L", "Colour the ground by any layer that farfell map has", read_layer, AT(settings.layer)},
    {"show", "LIST", "Any of wireframe,levels,back-faces,strips,axes,bare", read_toggles, AT(settings.show)},

    {.help = "The train (each of these starts it, as does --camera cab, chase or trackside)"},
    {"train", NULL, "Ride the main line, with a railway added if the recipe has none", read_flag, AT(train)},
    {"at", "M", "Metres along the line; default: at the first station", read_train_number, AT(at), WITHIN(-1e7, 1e7)},
    {"leg", "N", "The leg of the line that --at counts from; default 0", read_train_number, AT(leg), WITHIN(-1e7, 1e7)},
    {"speed", "KMH", "To start at and hold; below 0 to go backward. Default: pull away", read_train_number, AT(speed), WITHIN(-TOP_KMH, TOP_KMH)},
    {"look", "TURN,TILT[,M]", "Degrees from the way ahead, and the chase camera's distance", read_look, AT(look)},

    {.help = "Where to look for a viewpoint (default: a whole heightmap, or fine land near the origin)"},
    {"origin", "X,Z", "The north-west corner, in metres east and south", read_reals, AT(origin), WITHIN(-1e12, 1e12)},
    {"size", "W[xH]", "Samples across and down", read_integers, AT(size), WITHIN(2, FFL_MAX_SIDE)},
    {"spacing", "M[xM]", "Metres between samples", read_reals, AT(spacing), WITHIN(FFL_MIN_SPACING, FFL_MAX_SPACING)},

    {.help = "Recipe"},
    {"seed", "N", "Any whole number below 2^64", read_override, .prefix = "seed="},
    {"set", "PATH=VALUE", "Override a parameter, such as height.octaves=6; may be repeated", read_override, .prefix = ""},
    {"railway", NULL, "Show the main line, even if the recipe has no railway", read_flag, AT(railway)},

    {.help = "Facts that a heightmap file does not state (see farfell map --help)"},
    {"range", "LO,HI", "", read_override, .prefix = "heightmap.range="},
    {"normalize", "LO,HI", "", read_override, .prefix = "heightmap.normalize="},
    {"pixel-size", "M[xM]", "", read_override, .prefix = "heightmap.pixel_size="},
    {"raw-size", "WxH", "", read_override, .prefix = "heightmap.raw_size="},
    {"raw-type", "T", "", read_override, .prefix = "heightmap.raw_type="},
    {"channel", "C", "", read_override, .prefix = "heightmap.channel="},
    {"encoding", "E", "", read_override, .prefix = "heightmap.encoding="},
    {"nodata", "V", "", read_override, .prefix = "heightmap.nodata="},
    {"height-unit", "U", "", read_override, .prefix = "heightmap.height_unit="},

    {.help = "Clean-up, applied in this order"},
    {"deterrace", NULL, "Smooth away the steps of an 8-bit or whole-metre heightmap", read_whole_flag, AT(clean_up.deterrace)},
    {"blur", "M", "Gaussian blur; M is its standard deviation in metres", read_reals, AT(clean_up.blur), WITHIN(0, 1e6)},
    {"invert", NULL, "Swap high and low", read_whole_flag, AT(clean_up.invert)},
    {"gamma", "G", "Raise heights, as shares of their range, to this power", read_reals, AT(clean_up.gamma), WITHIN(0.01, 16)},
    {"border", "M", "Add a level frame this wide around a heightmap", read_reals, AT(clean_up.border), WITHIN(0, 1e9)},
    {"border-height", "M", "The frame's height; default: the lowest ground", read_reals, AT(clean_up.border_height), WITHIN(-1e9, 1e9)},

    {.help = "General"},
    {"threads", "N", "Default: one for each core", read_integers, AT(threads), WITHIN(0, 1024)},
    {"quiet", NULL, "No summary; notes and errors still show", read_flag, AT(quiet)},
    {"version", NULL, "Print the version", read_flag, AT(version)},
    {"help", NULL, "Show this", read_flag, AT(help)},
};
/* clang-format on */

enum { ROWS = sizeof table / sizeof *table };

void options_print_help(void)
{
    puts("usage: farfell view [SOURCE] [OPTION...]\n\n"
         "Fly over a preset, a recipe file or a heightmap, and tune it. H in the window lists the "
         "keys.");
    for (const option *row = table; row < table + ROWS; row++) {
        if (!row->name) {
            printf("\n%s:\n", row->help);
            continue;
        }
        int used = printf("  --%s %s", row->name, row->value ? row->value : "");
        if (used >= HELP_COLUMN)
            putchar('\n');
        printf("%*s%s\n",
               !*row->help          ? 0
               : used < HELP_COLUMN ? HELP_COLUMN - used
                                    : HELP_COLUMN,
               "", row->help);
    }
}

static const option *find_option(const char *argument, ffl_error *error)
{
    const char *names[ROWS + 1] = {0}, *typed = argument + strspn(argument, "-");
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(typed, "="), typed);
    for (int i = 0, count = 0; i < ROWS; i++) {
        if (!table[i].name)
            continue;
        if (strcmp(table[i].name, strcmp(name, "h") == 0 ? "help" : name) == 0)
            return &table[i];
        names[count++] = table[i].name;
    }
    const char *nearest = strcmp(name, "o") == 0 ? "screenshot" : ffl_nearest_name(name, names);
    describe_failure(error, "unknown option '%s'; %s--%s%s", argument,
                     nearest ? "did you mean " : "see ", nearest ? nearest : "help",
                     nearest ? "?" : "");
    return NULL;
}

bool options_parse(options *o, int argc, char **argv, ffl_error *error)
{
    *o = (options){.overrides = calloc((size_t)argc, sizeof(char *)),
                   .settings = default_settings,
                   .resolution = {1280, 720},
                   .samples = 8,
                   .camera.pace = 1,
                   .clean_up = {.gamma = NAN, .border = NAN, .border_height = NAN},
                   .at = NAN,
                   .speed = NAN,
                   .viewpoint = -1};
    if (!o->overrides)
        return FAIL(error, "out of memory");
    bool only_sources = false;
    for (int i = 1; i < argc; i++) {
        const char *argument = argv[i], *equals = strchr(argument, '=');
        if (!only_sources && strcmp(argument, "--") == 0) {
            only_sources = true;
        } else if (only_sources || argument[0] != '-' || !argument[1]) {
            if (o->source)
                return FAIL(error, "there are two sources, '%s' and '%s'; give one", o->source,
                            argument);
            o->source = argument;
        } else {
            const option *row = find_option(argument, error);
            if (row && row->value && !equals && i + 1 == argc)
                return FAIL(error, "--%s needs a value: %s", row->name, row->value);
            if (!row || !row->read(o, row, equals ? equals + 1 : row->value ? argv[++i] : NULL, error))
                return false;
        }
    }
    return !isnan(o->clean_up.border) || isnan(o->clean_up.border_height) ||
           FAIL(error, "--border-height needs --border");
}

void options_free(options *o)
{
    for (uint32_t i = 0; i < o->override_count; i++)
        free(o->overrides[i]);
    free(o->overrides);
}
