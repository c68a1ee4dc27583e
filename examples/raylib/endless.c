/* Endless terrain in raylib. W, A, S, D and the mouse fly; Space and Ctrl climb and sink.
 * usage: endless [SOURCE [SCREENSHOT.png]] */
#include <farfell/io.h>
#include <farfell/stream.h>

#include <raylib.h>
#include <raymath.h>
#include <rlgl.h>
#include <stdio.h>
#include <stdlib.h>

static const Color SKY = {170, 200, 230, 255}, SEA = {30, 90, 140, 200};
static const double DISTANCE = 12000, SPEED = 150;
static ffl_error error;

static void check(ffl_status status)
{
    if (status != FFL_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

/* raylib's default shader has no light, so the sun is baked into the colours. */
static Mesh *upload(const ffl_stream *stream, const ffl_chunk *chunk)
{
    size_t index_count;
    Mesh *mesh = MemAlloc(sizeof *mesh);
    mesh->indices = (unsigned short *)ffl_stream_get_indices(stream, FFL_TOPOLOGY_LIST, &index_count);
    mesh->triangleCount = (int)index_count / 3;
    mesh->vertexCount = chunk->vertex_count;
    mesh->vertices = (float *)chunk->positions;
    mesh->colors = MemAlloc(4 * chunk->vertex_count);
    for (int i = 0; i < 4 * chunk->vertex_count; i++) {
        const float *normal = &chunk->normals[i / 4 * 3];
        float light = 0.45f + 0.55f * fmaxf(0, 0.6f * normal[1] - 0.8f * normal[0]);
        mesh->colors[i] = i % 4 == 3 ? 255 : (unsigned char)(chunk->colours[i] * light);
    }
    UploadMesh(mesh, false);
    return mesh;
}

static void unload(void *user, ffl_chunk *chunk)
{
    (void)user;
    Mesh *mesh = chunk->user;
    mesh->vertices = NULL; /* these two belong to the stream */
    mesh->indices = NULL;
    UnloadMesh(*mesh);
    MemFree(mesh);
}

int main(int argc, char **argv)
{
    ffl_context *context;
    ffl_recipe *recipe;
    ffl_world *world;
    ffl_stream *stream;
    ffl_stream_options options;
    ffl_window start = {0};
    ffl_stream_options_init(&options, sizeof options);
    options.release = unload;
    check(ffl_context_create(NULL, &context, &error));
    check(ffl_recipe_open(context, argc > 1 ? argv[1] : NULL, NULL, &recipe, &error));
    check(ffl_world_create(recipe, &world, &error));
    check(ffl_world_find_window(world, &start, NULL, &error));
    check(ffl_stream_create(world, &options, &stream, &error));

    ffl_view view;
    ffl_view_init(&view, sizeof view);
    view.distance = DISTANCE;
    view.max_error_pixels = 4;
    double *eye = view.position, sea = ffl_world_get_info(world)->sea_level;
    eye[0] = ((double)start.column + start.width * 0.5) * start.spacing_x;
    eye[1] = sea + 500;
    eye[2] = ((double)start.row + start.height * 0.85) * start.spacing_z;

    InitWindow(1280, 720, "Farfell and raylib");
    DisableCursor();
    SetTargetFPS(60);
    rlSetClipPlanes(2, 2 * DISTANCE);
    Material material = LoadMaterialDefault();
    Camera camera = {.target = {0, -0.2f, -1}, .up = {0, 1, 0}, .fovy = 50};
    for (bool done = false; !done && !WindowShouldClose();) {
        /* The camera stays at raylib's origin and `eye` moves, so that floats stay small. */
        view.seconds = GetFrameTime();
        float step = (float)(SPEED * view.seconds);
        Vector3 move = {step * (IsKeyDown(KEY_W) - IsKeyDown(KEY_S)),
                        step * (IsKeyDown(KEY_D) - IsKeyDown(KEY_A)),
                        step * (IsKeyDown(KEY_SPACE) - IsKeyDown(KEY_LEFT_CONTROL))};
        Vector2 turn = Vector2Scale(GetMouseDelta(), argc > 2 ? 0 : 0.1f);
        UpdateCameraPro(&camera, move, (Vector3){turn.x, turn.y, 0}, 0);
        eye[0] += camera.position.x, eye[1] += camera.position.y, eye[2] += camera.position.z;
        camera.target = Vector3Subtract(camera.target, camera.position);
        camera.position = Vector3Zero();
        ffl_hit ground;
        if (ffl_stream_probe(stream, eye[0], eye[2], &ground))
            eye[1] = fmax(eye[1], fmax(ground.position[1], sea) + 5);

        const ffl_frame *frame;
        check(ffl_stream_update(stream, &view, &frame, &error));
        for (size_t i = 0; i < frame->arrived_count; i++)
            frame->arrived[i]->user = upload(stream, frame->arrived[i]);

        BeginDrawing();
        ClearBackground(SKY);
        BeginMode3D(camera);
        for (size_t i = 0; i < frame->drawn_count; i++) {
            const ffl_chunk *chunk = frame->drawn[i];
            DrawMesh(*(Mesh *)chunk->user, material,
                     MatrixTranslate((float)(chunk->x - eye[0]), (float)-eye[1],
                                     (float)(chunk->z - eye[2])));
        }
        DrawPlane((Vector3){0, (float)(sea - eye[1]), 0},
                  (Vector2){4 * (float)DISTANCE, 4 * (float)DISTANCE}, SEA);
        EndMode3D();
        done = argc > 2 && frame->settled;
        if (done)
            TakeScreenshot(argv[2]);
        EndDrawing();
    }
    ffl_stream_destroy(stream);
    CloseWindow();
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    return 0;
}
