/* Endless terrain in raylib. W, A, S, D and the mouse fly; Space and Ctrl climb and sink.
 * usage: endless [SOURCE [SCREENSHOT.png]] */
#include <farfell/io.h>
#include <farfell/stream.h>

#include <raylib.h>
#include <raymath.h>
#include <rlgl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS = 32 };
static const Color SKY = {170, 200, 230, 255};
static const double DISTANCE = 24000, SPEED = 150;
static ffl_error error;

static void check(ffl_status status)
{
    if (status != FFL_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

/* The tangent carries the parent's normal and height, and the texture coordinate the depth of a lake or
 * river. Wet ground is lifted to the water's surface, so water needs no mesh. */
static const char VERTEX_SHADER[] =
    "#version 330\n"
    "in vec3 vertexPosition, vertexNormal; in vec4 vertexTangent, vertexColor; in vec2 "
    "vertexTexCoord;\n"
    "uniform mat4 mvp, matModel;\n"
    "uniform vec4 morph, chunk; // its size in x and z, the sea's level, the reach\n"
    "out vec3 ground, from_eye; out float depth;\n"
    "void main() {\n"
    "    vec2 across = vertexPosition.xz / chunk.xy, edges = mix(morph.xz, morph.yw, across.x);\n"
    "    vec4 v = mix(vec4(vertexNormal, vertexPosition.y), vertexTangent,\n"
    "                 mix(edges.x, edges.y, across.y));\n"
    "    depth = vertexTexCoord.x > 0.0 ? vertexTexCoord.x : max(chunk.z - v.w, -8.0);\n"
    "    ground = vertexColor.rgb * (0.6 + 0.65 * max(dot(normalize(v.xyz), vec3(-0.8, 0.6, 0)), 0));\n"
    "    vec4 place = vec4(vertexPosition.x, v.w + max(depth, 0), vertexPosition.z, 1);\n"
    "    from_eye = (matModel * place).xyz / chunk.w;\n"
    "    gl_Position = mvp * place;\n"
    "}";
static const char FRAGMENT_SHADER[] =
    "#version 330\n"
    "in vec3 ground, from_eye; in float depth; uniform vec4 colDiffuse; out vec4 colour;\n"
    "void main() {\n"
    "    vec3 water = mix(vec3(0.1, 0.3, 0.5), vec3(0.25, 0.55, 0.62), exp(-depth / 12));\n"
    "    colour = vec4(depth > 0 ? water : ground, 1);\n"
    "    colour = mix(colour, colDiffuse, smoothstep(0, 1, length(from_eye.xz)));\n"
    "}";

/* On a worker. All but the two arrays that it makes belong to the stream. */
static ffl_status prepare(void *user, const ffl_world *world, ffl_chunk *chunk,
                          const ffl_monitor *monitor, ffl_error *failure)
{
    (void)user;
    float water[CELLS + 1][CELLS + 1];
    const ffl_target target = {.layer = FFL_LAYER_WATER, .data = water};
    ffl_status status = ffl_world_sample(world, &chunk->window, &target, 1, monitor, failure);
    if (status != FFL_OK)
        return status;
    Mesh *mesh = chunk->user = MemAlloc(sizeof *mesh);
    *mesh = (Mesh){.vertexCount = chunk->vertex_count,
                   .vertices = (float *)chunk->positions,
                   .normals = (float *)chunk->normals,
                   .colors = (unsigned char *)chunk->colours,
                   .tangents = MemAlloc(4 * chunk->vertex_count * sizeof(float)),
                   .texcoords = MemAlloc(2 * chunk->vertex_count * sizeof(float))};
    for (int v = 0; v < chunk->vertex_count; v++) {
        memcpy(&mesh->tangents[4 * v], &chunk->parent_normals[3 * v], 3 * sizeof(float));
        mesh->tangents[4 * v + 3] = chunk->parent_heights[v];
        /* The outer ring of vertices is a skirt, which repeats the edge. */
        int i = v % (CELLS + 3), j = v / (CELLS + 3);
        i -= (i > 0) + (i > CELLS + 1), j -= (j > 0) + (j > CELLS + 1);
        float bed = chunk->positions[3 * ((j + 1) * (CELLS + 3) + i + 1) + 1];
        mesh->texcoords[2 * v] = bed > ffl_world_get_info(world)->sea_level ? water[j][i] : 0;
    }
    return FFL_OK;
}

static void upload(const ffl_stream *stream, Mesh *mesh)
{
    size_t index_count;
    mesh->indices = (unsigned short *)ffl_stream_get_indices(stream, FFL_TOPOLOGY_LIST, &index_count);
    mesh->triangleCount = (int)index_count / 3;
    UploadMesh(mesh, false);
}

static void unload(void *user, ffl_chunk *chunk)
{
    (void)user;
    Mesh *mesh = chunk->user;
    mesh->vertices = mesh->normals = NULL;
    mesh->colors = NULL;
    mesh->indices = NULL;
    UnloadMesh(*mesh);
    MemFree(mesh);
}

/* TakeScreenshot would put even an absolute path under the working folder, and tell of no failure. */
static bool save_screen(const char *path)
{
    Image screen = LoadImageFromScreen();
    bool is_saved = ExportImage(screen, path);
    UnloadImage(screen);
    return is_saved;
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
    options.cells = CELLS;
    options.prepare = prepare;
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

    SetTraceLogLevel(LOG_WARNING);
    InitWindow(1280, 720, "Farfell and raylib");
    if (!IsWindowReady())
        return 1;
    DisableCursor();
    SetTargetFPS(60);
    rlSetClipPlanes(2, 2 * DISTANCE);
    Material material = LoadMaterialDefault();
    Shader shader = material.shader = LoadShaderFromMemory(VERTEX_SHADER, FRAGMENT_SHADER);
    int morph = GetShaderLocation(shader, "morph"), place = GetShaderLocation(shader, "chunk");
    material.maps[MATERIAL_MAP_DIFFUSE].color = SKY;
    bool is_saved = true;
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
        check(argc > 2 ? ffl_stream_finish(stream, &view, NULL, &frame, &error)
                       : ffl_stream_update(stream, &view, &frame, &error));
        for (size_t i = 0; i < frame->arrived_count; i++)
            upload(stream, frame->arrived[i]->user);

        BeginDrawing();
        ClearBackground(SKY);
        BeginMode3D(camera);
        for (size_t i = 0; i < frame->drawn_count; i++) {
            const ffl_chunk *chunk = frame->drawn[i];
            const float facts[] = {(float)chunk->size_x, (float)chunk->size_z, (float)sea,
                                   (float)frame->reach + 1};
            SetShaderValue(shader, morph, chunk->morph, SHADER_UNIFORM_VEC4);
            SetShaderValue(shader, place, facts, SHADER_UNIFORM_VEC4);
            DrawMesh(*(Mesh *)chunk->user, material,
                     MatrixTranslate((float)(chunk->x - eye[0]), (float)-eye[1],
                                     (float)(chunk->z - eye[2])));
        }
        EndMode3D();
        done = argc > 2 && frame->settled;
        if (done)
            is_saved = save_screen(argv[2]);
        EndDrawing();
    }
    ffl_stream_destroy(stream);
    UnloadMaterial(material);
    CloseWindow();
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    return !is_saved;
}
