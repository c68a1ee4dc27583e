/* The public calls for track meshes: they check a span, and walk its stretches. */
#include "base/float_mode.h"
#include "mesh/vertex.h"
#include "rail/track/builder.h"

#include <float.h>

static const ffl_track_span DEFAULTS = {
    .size = sizeof(ffl_track_span), .end = DBL_MAX, .only = UINT32_MAX};

void ffl_track_span_init(ffl_track_span *span, size_t size)
{
    ffl_sized_init(span, size, &DEFAULTS, sizeof DEFAULTS);
}

const char *ffl_track_material_name(ffl_track_material material)
{
    static const char *const names[] = {"ballast", "sleeper", "rail",  "paving",
                                        "masonry", "lining",  "paint", "lamp"};
    return (unsigned)material < (unsigned)TRACK_COUNT(names) ? names[material] : NULL;
}

static ffl_status begin(track_builder *b, const ffl_line *line, const ffl_track_span *span,
                        ffl_error *error)
{
    FFL_NEED(line, error);
    FFL_NEED(span, error);
    *b = (track_builder){.line = line, .info = ffl_line_get_info(line), .span = DEFAULTS, .shade = 1};
    b->sizes = ffl_line_get_track(line);
    ffl_track_span *own = &b->span;
    FFL_TRY(ffl_sized_read(own, sizeof *own, span, "ffl_track_span", error));
    if (own->detail < 0 || own->detail > FFL_TRACK_FAR)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "detail",
                        "detail is %d, which is not an ffl_track_detail", (int)own->detail);
    if (!(own->start <= own->end))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "end", "a span cannot start at %g m and end at %g m",
                        own->start, own->end);
    for (int k = 0; k < 3; k++)
        if (!(fabs(own->origin[k]) <= 2 * FFL_MAX_POSITION))
            return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "origin",
                            "the origin must be within %g m on each axis", 2 * FFL_MAX_POSITION);
    own->start = ffl_clampd(own->start, 0, b->info->length);
    own->end = ffl_clampd(own->end, 0, b->info->length);
    return ffl_mesh_settle_stride(&own->materials, sizeof(uint32_t), "materials", error);
}

static void build(track_builder *b)
{
    if (b->span.start == b->span.end)
        return;
    const ffl_stretch *all = b->info->stretches;
    for (size_t i = 0, count = b->info->stretch_count; i < count && all[i].start <= b->span.end; i++) {
        if (all[i].end < b->span.start)
            continue;
        track_stretch stretch = {all[i].start, all[i].end, all[i].structure,
                                 i ? all[i - 1].structure : TRACK_LINE_END,
                                 i + 1 < count ? all[i + 1].structure : TRACK_LINE_END};
        ffl_track_bed(b, &stretch);
        if (stretch.structure == FFL_STRUCTURE_BRIDGE)
            ffl_track_bridge(b, &stretch);
        if (stretch.structure == FFL_STRUCTURE_TUNNEL)
            ffl_track_tunnel(b, &stretch);
    }
    ffl_track_running_surface(b);
    ffl_track_stations(b);
}

/* Takes a copy, which writes nothing. */
static track_builder count(track_builder b)
{
    b.mesh = (ffl_mesh){0};
    b.span.materials.data = NULL;
    build(&b);
    return b;
}

ffl_status ffl_track_counts(const ffl_line *line, const ffl_track_span *span, size_t *vertex_count,
                            size_t *index_count, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_track_counts(line, span, vertex_count, index_count, error));
    track_builder b;
    FFL_TRY(begin(&b, line, span, error));
    b = count(b);
    if (vertex_count)
        *vertex_count = b.vertex_count;
    if (index_count)
        *index_count = b.index_count;
    return FFL_OK;
}

ffl_status ffl_track_mesh(const ffl_line *line, const ffl_track_span *span, const ffl_mesh *mesh,
                          ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_track_mesh(line, span, mesh, error));
    track_builder b;
    FFL_TRY(begin(&b, line, span, error));
    FFL_TRY(ffl_mesh_read(mesh, &b.mesh, error));
    if (b.mesh.topology != FFL_TOPOLOGY_LIST)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "topology",
                        "track is a list of triangles, not a strip");
    if (b.mesh.tangents.data || b.mesh.uvs.data)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, b.mesh.uvs.data ? "uvs" : "tangents",
                        "track has no tangents or UVs");
    size_t vertices = b.mesh.indices && b.mesh.index_bytes == 2 ? count(b).vertex_count : 0;
    if (vertices > UINT16_MAX)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "index_bytes",
                        "the span has %zu vertices, more than 16-bit indices can reach; shorten it",
                        vertices);
    b.unit = ffl_mesh_unit(&b.mesh);
    build(&b);
    return FFL_OK;
}
