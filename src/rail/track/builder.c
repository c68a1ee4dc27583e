#include "rail/track/builder.h"

#include "base/hash.h"

static const struct {
    ffl_track_material material;
    uint8_t colour[3]; /* sRGB */
} FINISHES[] = {
    [TRACK_EARTH] = {FFL_TRACK_BALLAST, {112, 108, 82}},
    [TRACK_GRAVEL] = {FFL_TRACK_BALLAST, {146, 140, 131}},
    [TRACK_STAINED_GRAVEL] = {FFL_TRACK_BALLAST, {128, 117, 106}},
    [TRACK_DISTANT_SLEEPERS] = {FFL_TRACK_BALLAST, {108, 95, 83}},
    [TRACK_TIMBER] = {FFL_TRACK_SLEEPER, {84, 66, 53}},
    [TRACK_RUST] = {FFL_TRACK_RAIL, {102, 68, 50}},
    [TRACK_STEEL] = {FFL_TRACK_RAIL, {200, 203, 208}},
    [TRACK_ASPHALT] = {FFL_TRACK_PAVING, {72, 73, 77}},
    [TRACK_FLAGSTONE] = {FFL_TRACK_PAVING, {166, 161, 152}},
    [TRACK_STONE] = {FFL_TRACK_MASONRY, {186, 169, 143}},
    [TRACK_DRESSED_STONE] = {FFL_TRACK_MASONRY, {216, 205, 183}},
    [TRACK_WET_STONE] = {FFL_TRACK_MASONRY, {112, 108, 94}},
    [TRACK_BRICK] = {FFL_TRACK_MASONRY, {150, 86, 66}},
    [TRACK_PLASTER] = {FFL_TRACK_MASONRY, {230, 212, 170}},
    [TRACK_VAULT] = {FFL_TRACK_LINING, {134, 126, 116}},
    [TRACK_WHITEWASH] = {FFL_TRACK_LINING, {196, 191, 178}},
    [TRACK_RIB] = {FFL_TRACK_LINING, {92, 87, 82}},
    [TRACK_WHITE] = {FFL_TRACK_PAINT, {236, 233, 224}},
    [TRACK_YELLOW] = {FFL_TRACK_PAINT, {226, 186, 62}},
    [TRACK_GREEN] = {FFL_TRACK_PAINT, {38, 78, 62}},
    [TRACK_SLATE] = {FFL_TRACK_PAINT, {88, 96, 108}},
    [TRACK_TILE] = {FFL_TRACK_PAINT, {158, 74, 52}},
    [TRACK_GLASS] = {FFL_TRACK_PAINT, {52, 70, 86}},
    [TRACK_LIGHT] = {FFL_TRACK_LAMP, {255, 226, 164}},
};

/* Twice the area, in square metres, under which a triangle is left out. */
static const double NO_AREA = 1e-7;

static track_vector minus(track_vector a, track_vector b)
{
    return (track_vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static track_vector plus_times(track_vector a, track_vector b, double factor)
{
    return (track_vector){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static double dot(track_vector a, track_vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static track_vector cross(track_vector a, track_vector b)
{
    return (track_vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static track_vector unit(track_vector v)
{
    return plus_times((track_vector){0}, v, 1 / sqrt(dot(v, v)));
}

/* ---- Places */

track_frame ffl_track_upright(const track_builder *b, double distance)
{
    ffl_line_point at;
    ffl_line_at(b->line, distance, &at);
    const double *origin = b->span.origin;
    return (track_frame){at,
                         {at.x - origin[0], at.y - origin[1], at.z - origin[2]},
                         {at.heading_x, 0, at.heading_z},
                         {-at.heading_z, 0, at.heading_x},
                         {0, 1, 0}};
}

track_frame ffl_track_leaning(const track_builder *b, double distance)
{
    track_frame frame = ffl_track_upright(b, distance);
    frame.along = unit(plus_times(frame.along, frame.up, frame.point.grade));
    frame.right = unit(plus_times(frame.right, frame.up, frame.point.cant));
    frame.up = unit(cross(frame.right, frame.along));
    return frame;
}

track_vector ffl_track_direction(const track_frame *frame, double along, double right, double up)
{
    track_vector sum = plus_times((track_vector){0}, frame->along, along);
    return plus_times(plus_times(sum, frame->right, right), frame->up, up);
}

track_vector ffl_track_place(const track_frame *frame, double along, double right, double up)
{
    return plus_times(frame->centre, ffl_track_direction(frame, along, right, up), 1);
}

bool ffl_track_owns(const track_builder *b, double distance)
{
    return distance >= b->span.start && (distance < b->span.end || b->span.end == b->info->length);
}

bool ffl_track_wants(const track_builder *b, track_finish finish)
{
    return finish != TRACK_NOTHING && b->span.only >> FINISHES[finish].material & 1;
}

track_row ffl_track_row(const track_builder *b, double from, double to, double pitch)
{
    int64_t count = ffl_floor((to - from) / pitch + 0.5);
    if (count < 1)
        return (track_row){.last = -1};
    pitch = (to - from) / (double)count;
    return (track_row){from, pitch, ffl_maxl(ffl_floor((b->span.start - from) / pitch), 0),
                       ffl_minl(ffl_floor((b->span.end - from) / pitch), count - 1)};
}

bool ffl_track_next(const track_builder *b, track_row *row, double *distance)
{
    while (row->next <= row->last) {
        *distance = row->from + ((double)row->next++ + 0.5) * row->pitch;
        if (ffl_track_owns(b, *distance))
            return true;
    }
    return false;
}

void ffl_track_weather(track_builder *b, double distance, int which, double amount)
{
    b->shade = 1 + amount * (2 * (double)ffl_hash_unit(ffl_hash_double((uint64_t)which, distance)) - 1);
}

/* Bhaskara's parabola ratio for the sine; the cosine then keeps the point on the circle. */
void ffl_track_half_circle(double share, double *x, double *y)
{
    double arc = share * (1 - share);
    *y = 16 * arc / (5 - 4 * arc);
    *x = (share < 0.5 ? -1 : 1) * sqrt(1 - *y * *y);
}

/* ---- Output */

static void *slot(ffl_attribute attribute, size_t vertex)
{
    return (char *)attribute.data + vertex * attribute.stride;
}

static void put_vector(const track_builder *b, ffl_attribute attribute, track_vector v, double factor)
{
    int32_t axes = b->mesh.axes;
    bool y_is_up = axes == FFL_AXES_GLTF || axes == FFL_AXES_UNITY;
    double level = axes == FFL_AXES_GLTF || axes == FFL_AXES_UNREAL ? v.z : 0 - v.z;
    float values[3] = {(float)(v.x * factor), (float)((y_is_up ? v.y : level) * factor),
                       (float)((y_is_up ? level : v.y) * factor)};
    memcpy(slot(attribute, b->vertex_count), values, sizeof values);
}

size_t ffl_track_vertex(track_builder *b, track_finish finish, track_vector position,
                        track_vector normal, double shade)
{
    if (b->mesh.positions.data)
        put_vector(b, b->mesh.positions, position, b->unit);
    if (b->mesh.normals.data)
        put_vector(b, b->mesh.normals, unit(normal), 1);
    if (b->mesh.colours.data) {
        uint8_t colour[4] = {0, 0, 0, 255};
        for (int k = 0; k < 3; k++)
            colour[k] = (uint8_t)ffl_mind(FINISHES[finish].colour[k] * shade + 0.5, 255);
        memcpy(slot(b->mesh.colours, b->vertex_count), colour, sizeof colour);
    }
    if (b->span.materials.data) {
        uint32_t material = FINISHES[finish].material;
        memcpy(slot(b->span.materials, b->vertex_count), &material, sizeof material);
    }
    return b->vertex_count++;
}

void ffl_track_triangle(track_builder *b, size_t first, size_t second, size_t third)
{
    bool turn = b->mesh.winding == FFL_WINDING_CW;
    const size_t corners[3] = {first, turn ? third : second, turn ? second : third};
    for (size_t k = 0; b->mesh.indices && k < 3; k++) {
        if (b->mesh.index_bytes == 2)
            ((uint16_t *)b->mesh.indices)[b->index_count + k] = (uint16_t)corners[k];
        else
            ((uint32_t *)b->mesh.indices)[b->index_count + k] = (uint32_t)corners[k];
    }
    b->index_count += 3;
}

/* ---- Faces and solids */

void ffl_track_face(track_builder *b, track_finish finish, const track_vector *corners, int count,
                    track_vector outward)
{
    if (!ffl_track_wants(b, finish))
        return;
    /* A fan, without the corners that would give it a triangle of no area. */
    track_vector kept[2 * TRACK_MAX_CORNERS] = {corners[0]}, normal = {0};
    int kept_count = 1;
    for (int i = 1; i < count; i++) {
        track_vector spoke = minus(corners[i], corners[0]);
        track_vector area = cross(minus(kept[kept_count - 1], corners[0]), spoke);
        if (kept_count == 1 ? dot(spoke, spoke) < NO_AREA : dot(area, area) < NO_AREA * NO_AREA)
            continue;
        normal = plus_times(normal, area, 1);
        kept[kept_count++] = corners[i];
    }
    if (kept_count < 3 || dot(normal, normal) < NO_AREA * NO_AREA)
        return;
    bool is_backward = dot(normal, outward) < 0;
    if (is_backward)
        normal = minus((track_vector){0}, normal);
    size_t first = b->vertex_count;
    for (int i = 0; i < kept_count; i++)
        ffl_track_vertex(b, finish, kept[i], normal, b->shade);
    for (size_t at = first + 2; at < b->vertex_count; at++)
        ffl_track_triangle(b, first, is_backward ? at : at - 1, is_backward ? at - 1 : at);
}

void ffl_track_solid(track_builder *b, track_finish finish, const track_vector *bottom,
                     const track_vector *top, int count, int lids)
{
    track_vector middle = {0};
    for (int i = 0; i < count; i++)
        middle = plus_times(plus_times(middle, bottom[i], 0.5 / count), top[i], 0.5 / count);
    for (int i = 0; i < count; i++) {
        int next = (i + 1) % count;
        const track_vector side[] = {bottom[i], bottom[next], top[next], top[i]};
        ffl_track_face(b, finish, side, 4, minus(bottom[i], middle));
    }
    if (lids & TRACK_TOP)
        ffl_track_face(b, finish, top, count, minus(top[0], middle));
    if (lids & TRACK_BOTTOM)
        ffl_track_face(b, finish, bottom, count, minus(bottom[0], middle));
}

static double toward_middle(const double *range, int end, double inset)
{
    double half = (range[!end] - range[end]) / 2;
    return range[end] + (half < 0 ? ffl_maxd(half, -inset) : ffl_mind(half, inset));
}

void ffl_track_tapered(track_builder *b, track_finish finish, const track_frame *frame, track_box box,
                       double inset, int lids)
{
    if (!ffl_track_wants(b, finish))
        return;
    track_vector bottom[4], top[4];
    for (int k = 0; k < 4; k++) {
        int i = k / 2, j = (k + 1) / 2 % 2;
        bottom[k] = ffl_track_place(frame, box.along[i], box.right[j], box.up[0]);
        top[k] = ffl_track_place(frame, toward_middle(box.along, i, inset),
                                 toward_middle(box.right, j, inset), box.up[1]);
    }
    ffl_track_solid(b, finish, bottom, top, 4, lids);
}

void ffl_track_block(track_builder *b, track_finish finish, const track_frame *frame, track_box box,
                     int lids)
{
    ffl_track_tapered(b, finish, frame, box, 0, lids);
}

void ffl_track_lamp_post(track_builder *b, const track_frame *frame, double right, double up)
{
    static const struct {
        track_finish finish;
        double half, from, to, inset;
    } PARTS[] = {{TRACK_GREEN, 0.06, 0, 3.1, 0.025},
                 {TRACK_LIGHT, 0.11, 3.1, 3.55, -0.08},
                 {TRACK_GREEN, 0.25, 3.55, 3.8, 1},
                 {TRACK_GREEN, 0.13, 0, 0.7, 0.05}};
    for (int i = 0; i < (b->span.detail == FFL_TRACK_NEAR ? TRACK_COUNT(PARTS) : 2); i++) {
        double half = PARTS[i].half;
        track_box box = {
            {-half, half}, {right - half, right + half}, {up + PARTS[i].from, up + PARTS[i].to}};
        ffl_track_tapered(b, PARTS[i].finish, frame, box, PARTS[i].inset,
                          PARTS[i].from > 0 ? TRACK_CLOSED : TRACK_TOP);
    }
}
