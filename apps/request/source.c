#include "source.h"

#include "failure.h"

#include <math.h>
#include <string.h>

/* Puts a new node between the ground and the root, and sets `param` unless that is NULL. */
static ffl_status wrap_ground(ffl_recipe *recipe, const char *type, const char *param, double value,
                              ffl_node *node, ffl_error *error)
{
    ffl_value ground;
    CLI_TRY(ffl_recipe_get(recipe, FFL_ROOT, "height", &ground, error));
    CLI_TRY(ffl_recipe_add(recipe, type, node, error));
    CLI_TRY(ground.source == FFL_NO_NODE
                ? ffl_recipe_set_number(recipe, *node, "source", ground.number, error)
                : ffl_recipe_connect(recipe, *node, "source", ground.source, error));
    if (param)
        CLI_TRY(ffl_recipe_set_number(recipe, *node, param, value, error));
    return ffl_recipe_connect(recipe, FFL_ROOT, "height", *node, error);
}

static ffl_status clean_up(const cli_clean_up *c, ffl_recipe *recipe, ffl_error *error)
{
    const ffl_file_info *file = ffl_recipe_get_file(recipe);
    const struct {
        bool wanted;
        const char *type, *param;
        double value;
    } steps[] = {{c->deterrace, "deterrace", "step", file ? file->step : 0},
                 {c->blur > 0, "blur", "radius", c->blur},
                 {c->invert, "invert", NULL, 0},
                 {!isnan(c->gamma), "gamma", "power", c->gamma},
                 {c->carve || !isnan(c->carve_depth), "carve", isnan(c->carve_depth) ? NULL : "depth",
                  c->carve_depth},
                 {!isnan(c->border), "border", "width", c->border}};
    ffl_node node = FFL_NO_NODE;
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        if (!steps[i].wanted)
            continue;
        CLI_TRY(wrap_ground(recipe, steps[i].type, steps[i].param, steps[i].value, &node, error));
        /* As for a recipe that carves a real place. */
        if (file && *file->crs && strcmp(steps[i].type, "carve") == 0)
            CLI_TRY(ffl_recipe_set_number(recipe, node, "outlines", 0, error));
    }
    if (isnan(c->border_height))
        return FFL_OK;
    return ffl_recipe_set_list(recipe, node, "level", &c->border_height, 1, error);
}

static ffl_status load_nothing(void *user, ffl_recipe *recipe, ffl_node node,
                               const ffl_open_options *options, ffl_error *error)
{
    (void)user, (void)recipe, (void)node, (void)options, (void)error;
    return FFL_OK;
}

static bool is_set(const ffl_recipe *recipe, ffl_node node, const char *key)
{
    ffl_value value;
    return ffl_recipe_get(recipe, node, key, &value, NULL) == FFL_OK && value.is_set;
}

/* Whether something, such as a stamp or a mask, may stand so many metres from a heightmap's corner,
 * which a cut would move. */
static bool counts_from_corner(const ffl_recipe *recipe, ffl_node place)
{
    int files = 0;
    bool has_position = false;
    const ffl_type_info *type;
    for (ffl_node node = 0; (type = ffl_recipe_get_type(recipe, node)); node++) {
        files += strcmp(type->name, "heightmap") == 0;
        has_position = has_position || is_set(recipe, node, "x") || is_set(recipe, node, "z") ||
                       is_set(recipe, node, "points");
    }
    return files + has_position > 1 && !is_set(recipe, place, "origin");
}

static ffl_status find_place(ffl_recipe *recipe, ffl_node *place, ffl_error *error)
{
    ffl_value section;
    CLI_TRY(ffl_recipe_get(recipe, FFL_ROOT, "place", &section, error));
    *place = section.source;
    if (*place != FFL_NO_NODE)
        return FFL_OK;
    CLI_TRY(ffl_recipe_add(recipe, "place", place, error));
    return ffl_recipe_connect(recipe, FFL_ROOT, "place", *place, error);
}

/* Ground that is bent onto the globe is true to scale on any map, and projecting it would only move its
 * summits. A recipe that does more than read files keeps the map that it was made on. */
static ffl_status keep_samples(ffl_recipe *recipe, ffl_error *error)
{
    static const double SCALE_ERROR = 0.1; /* beyond this, slopes get the wrong colours */
    ffl_value ground, railway;
    CLI_TRY(ffl_recipe_get(recipe, FFL_ROOT, "height", &ground, error));
    CLI_TRY(ffl_recipe_get(recipe, FFL_ROOT, "railway", &railway, error));
    const ffl_type_info *type = ffl_recipe_get_type(recipe, ground.source);
    if (!type || strcmp(type->name, "heightmap") != 0 || railway.source != FFL_NO_NODE ||
        ffl_recipe_feature_at(recipe, 0) != FFL_NO_NODE)
        return FFL_OK;
    ffl_node place;
    CLI_TRY(find_place(recipe, &place, error));
    return is_set(recipe, place, "scale_error")
               ? FFL_OK
               : ffl_recipe_set_list(recipe, place, "scale_error", &SCALE_ERROR, 1, error);
}

/* Makes way for the command line's cut, which takes the place of the recipe's own. */
static ffl_status clear_cut(ffl_recipe *recipe, ffl_error *error)
{
    static const char *const KEYS[] = {"bounds", "centre", "width", "file"};
    ffl_value cut;
    ffl_node place;
    CLI_TRY(find_place(recipe, &place, error));
    CLI_TRY(ffl_recipe_get(recipe, place, "cut", &cut, error));
    bool must_stay = strcmp(cut.text, "files") == 0 && counts_from_corner(recipe, place);
    for (size_t i = 0; i < sizeof KEYS / sizeof *KEYS; i++) {
        if (must_stay && is_set(recipe, place, KEYS[i]))
            return CLI_MISUSE(error, "the recipe's positions count from the corner of its own cut, so "
                                     "another would move them; choose a part with --origin and --size");
        CLI_TRY(ffl_recipe_unset(recipe, place, KEYS[i], error));
    }
    return must_stay ? ffl_recipe_set_text(recipe, place, "cut", "window", error) : FFL_OK;
}

static ffl_status open_and_place(ffl_context *context, const char *name, const cli_changes *changes,
                                 ffl_open_options options, ffl_recipe **recipe, ffl_error *error)
{
    ffl_open_options bare;
    ffl_open_options_init(&bare, sizeof bare);
    bare.unchecked = 1;
    bare.load = load_nothing;
    options.load = ffl_load_heightmap_file;
    ffl_recipe *uncut;
    CLI_TRY(ffl_recipe_open(context, name, &bare, &uncut, error));
    ffl_status status = changes->cuts ? clear_cut(uncut, error) : FFL_OK;
    if (status == FFL_OK && changes->keeps_samples)
        status = keep_samples(uncut, error);
    if (status == FFL_OK)
        status = ffl_recipe_apply(uncut, &options, recipe, error);
    ffl_recipe_destroy(uncut);
    return status;
}

ffl_status cli_open_source(ffl_context *context, const char *name, const cli_changes *changes,
                           ffl_listener listener, ffl_recipe **recipe, ffl_error *error)
{
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.listener = listener;
    if (changes) {
        options.settings = (const char *const *)changes->settings;
        options.setting_count = changes->setting_count;
        options.setting_labels = (const char *const *)changes->settings_as_typed;
        options.partial = changes->partial;
    }
    CLI_TRY(changes && (changes->cuts || changes->keeps_samples)
                ? open_and_place(context, name, changes, options, recipe, error)
                : ffl_recipe_open(context, name, &options, recipe, error));
    ffl_status status = changes ? clean_up(&changes->clean_up, *recipe, error) : FFL_OK;
    if (status != FFL_OK) {
        ffl_recipe_destroy(*recipe);
        *recipe = NULL;
    }
    return status;
}

ffl_status cli_add_railway(ffl_recipe *recipe, ffl_node *railway, ffl_error *error)
{
    ffl_value section;
    CLI_TRY(ffl_recipe_get(recipe, FFL_ROOT, "railway", &section, error));
    *railway = section.source;
    if (*railway != FFL_NO_NODE)
        return FFL_OK;
    CLI_TRY(ffl_recipe_add(recipe, "railway", railway, error));
    return ffl_recipe_connect(recipe, FFL_ROOT, "railway", *railway, error);
}
