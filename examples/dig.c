/* Digs a crater in streamed ground, saves it, takes it back, and loads it again. */
#include <farfell/farfell.h>
#include <stdio.h>
#include <stdlib.h>

static ffl_error error;

static void check(ffl_status status)
{
    if (status != FFL_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

/* Hands the edits to the stream, and runs the two frames that they take to appear. */
static void show(const char *what, const ffl_edits *edits, ffl_stream *stream, const ffl_view *view)
{
    ffl_world *world;
    check(ffl_edits_make_world(edits, &world, &error));
    check(ffl_stream_change_world(stream, world, &error));
    ffl_world_destroy(world);

    size_t remade = 0;
    for (int i = 0; i < 2; i++) {
        const ffl_frame *frame;
        check(ffl_stream_update(stream, view, &frame, &error));
        remade += frame->arrived_count; /* a game uploads these, and gives them colliders and props */
    }
    ffl_hit ground;
    ffl_stream_probe(stream, 16, 16, &ground);
    printf("%s: the ground is %.1f m high, and %zu chunk was remade.\n", what, ground.position[1],
           remade);
}

int main(void)
{
    ffl_context *context;
    ffl_recipe *recipe;
    ffl_world *world;
    check(ffl_context_create(NULL, &context, &error));
    check(ffl_recipe_create(context, &recipe, &error));
    check(ffl_recipe_set_number(recipe, FFL_ROOT, "height", 20, &error));
    check(ffl_world_create(recipe, &world, &error));

    ffl_stream_options options;
    ffl_stream_options_init(&options, sizeof options);
    options.levels = 1; /* equal chunks of 32 m */
    ffl_view view;
    ffl_view_init(&view, sizeof view);
    view.distance = 200;
    ffl_stream *stream;
    const ffl_frame *frame;
    check(ffl_stream_create(world, &options, &stream, &error));
    check(ffl_stream_finish(stream, &view, NULL, &frame, &error));

    ffl_edits *edits;
    ffl_edit crater;
    ffl_edit_init(&crater, sizeof crater);
    crater.kind = FFL_EDIT_LOWER;
    crater.x = crater.z = 16;
    crater.radius = 6;
    crater.height = 2.5;
    crater.material = FFL_MATERIAL_SOIL;
    check(ffl_edits_create(world, NULL, &edits, &error));
    check(ffl_edits_apply(edits, &crater, &error));
    show("Dug", edits, stream, &view);

    static char saved_game[4096];
    size_t size;
    check(ffl_edits_save(edits, saved_game, sizeof saved_game, &size, &error));
    ffl_edits_undo(edits);
    show("Undone", edits, stream, &view);

    ffl_edits_destroy(edits);
    check(ffl_edits_load(world, saved_game, size, NULL, &edits, &error));
    show("Loaded", edits, stream, &view);

    ffl_edits_destroy(edits);
    ffl_stream_destroy(stream);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    return 0;
}
