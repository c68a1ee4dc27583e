/* One chunk of endless ground, as vertex and index buffers ready for a GPU. */
#include <farfell/farfell.h>
#include <stdio.h>

enum { CELLS = 64, SIDE = CELLS + 1 };
static float positions[SIDE * SIDE][3], normals[SIDE * SIDE][3];
static uint16_t indices[CELLS * CELLS * 6];

int main(void)
{
    ffl_context *context = NULL;
    ffl_recipe *recipe = NULL;
    ffl_world *world = NULL;
    ffl_node hills;
    ffl_error error;

    /* Chunk (3, -2), a sample every 2 m. It shares its edges with its neighbours, to the bit. */
    ffl_window chunk = {3 * CELLS, -2 * CELLS, SIDE, SIDE, 2, 2};
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    mesh.positions.data = positions;
    mesh.normals.data = normals;
    mesh.indices = indices;
    mesh.index_bytes = sizeof *indices;

    bool failed =
        ffl_context_create(NULL, &context, &error) || ffl_recipe_create(context, &recipe, &error) ||
        ffl_recipe_add(recipe, "noise", &hills, &error) ||
        ffl_recipe_set_number(recipe, hills, "factor", 120, &error) ||
        ffl_recipe_connect(recipe, FFL_ROOT, "height", hills, &error) ||
        ffl_world_create(recipe, &world, &error) || ffl_mesh_grid(world, &chunk, &mesh, NULL, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("The chunk is %g m wide, and its first vertex is %.2f m high.\n", positions[CELLS][0],
               positions[0][1]);

    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    return failed;
}
