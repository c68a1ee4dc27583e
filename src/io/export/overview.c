#include "io/export/tileset.h"

#include <math.h>
#include <string.h>

enum { FEWEST_CELLS = 32, MOST_CELLS = 256, SAMPLE_BYTES = 2 * sizeof(float) + 1 + 3 + 3 };
static const double ERROR_IN_CELLS = 0.25;

/* An overview has as many as the coarsest piece of a tile, and a digest half as many. */
static int32_t overview_cells(const io_export *job)
{
    int32_t cells = job->step >> (job->options.levels - 1);
    return cells < FEWEST_CELLS ? FEWEST_CELLS : cells > MOST_CELLS ? MOST_CELLS : cells;
}

static size_t samples_in(int32_t cells)
{
    return (size_t)(cells + 1) * (size_t)(cells + 1);
}

static size_t digest_bytes(int32_t cells)
{
    return samples_in(cells) * SAMPLE_BYTES + sizeof(float);
}

static io_digest digest_in(void *block, int32_t cells)
{
    size_t samples = samples_in(cells);
    float *floats = block;
    uint8_t *bytes = (void *)(floats + 2 * samples + 1);
    return (io_digest){cells, floats,          floats + samples,   floats + 2 * samples,
                       bytes, bytes + samples, bytes + 4 * samples};
}

static ffl_status open_digest(io_digest *digest, int32_t cells, ffl_error *error)
{
    void *block = calloc(1, digest_bytes(cells));
    if (!block)
        return IO_FAIL_MEMORY(error);
    *digest = digest_in(block, cells);
    return FFL_OK;
}

/* ---- Making ground coarser */

/* Takes every so many of a tile's samples, and adds to the stray what that loses. */
static void thin(const io_tile *tile, io_digest *digest)
{
    size_t side = (size_t)tile->window.width, cells = (size_t)digest->cells,
           stride = (side - 1) / cells;
    for (size_t at = 0; at < samples_in(digest->cells); at++) {
        size_t from = stride * (at / (cells + 1) * side + at % (cells + 1));
        digest->heights[at] = tile->heights[from];
        digest->water[at] = tile->water[from];
        digest->outside[at] = tile->outside[from];
    }
    float stray = 0, per_sample = 1 / (float)stride;
    for (size_t j = 0; j < side; j++) {
        size_t row = j / stride - (j + 1 == side);
        const float *north = digest->heights + row * (cells + 1), *south = north + cells + 1;
        float down = (float)(j - row * stride) * per_sample;
        for (size_t x = 0; x < cells; x++) {
            float west = north[x] + down * (south[x] - north[x]),
                  east = north[x + 1] + down * (south[x + 1] - north[x + 1]);
            for (size_t i = 0, at = j * side + x * stride; i <= stride; i++, at++) {
                float off = fabsf(west + (east - west) * (float)i * per_sample - tile->heights[at]);
                stray = !tile->outside[at] && off > stray ? off : stray;
            }
        }
    }
    *digest->stray += stray;
}

/* As with a tile's texels, one on an edge is averaged only along that edge. */
static void halve_texture(const uint8_t *from, int32_t cells, uint8_t *to)
{
    for (int32_t j = 0; j <= cells; j += 2)
        for (int32_t i = 0; i <= cells; i += 2) {
            int32_t across = i % cells ? 3 : 0, down = j % cells ? 3 * (cells + 1) : 0;
            for (int32_t k = 0, at = 3 * (j * (cells + 1) + i); k < 3; k++, at++) {
                int32_t sum = 8;
                for (int32_t v = -1; v <= 1; v++)
                    sum += (v ? 1 : 2) * (from[at + v * down - across] + 2 * from[at + v * down] +
                                          from[at + v * down + across]);
                *to++ = (uint8_t)(sum / 16);
            }
        }
}

/* ---- A tile's digest */

ffl_status ffl_io_write_digest(io_tile *tile)
{
    io_digest digest;
    IO_TRY(open_digest(&digest, overview_cells(tile->job) / 2, tile->error));
    thin(tile, &digest);
    io_piece piece = {tile, .cells = tile->job->step, .colours = digest.colours,
                      .normals = digest.normals, .texels = digest.cells + 1};
    while (digest.cells << piece.level < piece.cells)
        piece.level++;
    ffl_io_piece_paint(&piece);
    ffl_status status = ffl_io_batch_add_bytes(&tile->files, ffl_io_own_file(tile, IO_DIGEST_FILE).text,
                                               digest.heights, digest_bytes(digest.cells));
    free(digest.heights);
    return status;
}

ffl_status ffl_io_read_digest(const io_export *job, int32_t index, io_digest *digest, ffl_error *error)
{
    int32_t cells = overview_cells(job) / 2;
    uint8_t *bytes;
    size_t length;
    IO_TRY(ffl_io_read_part(job, index, IO_DIGEST_FILE, &bytes, &length, error));
    if (length != digest_bytes(cells)) {
        free(bytes);
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "%s/" IO_RECORDS " is damaged; delete it, and export again", job->folder);
    }
    *digest = digest_in(bytes, cells);
    return FFL_OK;
}

/* ---- An overview */

io_name ffl_io_overview_file(const io_overview *overview)
{
    return ffl_io_name("overview%d_x%d_y%d.glb", (int)overview->tier, (int)overview->x,
                       (int)overview->y);
}

/* Where a quarter is missing, the others' edge is repeated, and marked as outside. */
static void paste(const io_overview *overview, io_digest *whole)
{
    const io_digest *quarters = overview->quarters;
    int32_t half = whole->cells / 2;
    int32_t east = quarters[1].heights ? whole->cells : half,
            south = quarters[2].heights ? whole->cells : half;
    for (int32_t j = 0, at = 0; j <= whole->cells; j++)
        for (int32_t i = 0; i <= whole->cells; i++, at++) {
            int32_t u = i < east ? i : east, v = j < south ? j : south;
            const io_digest *part = &quarters[2 * (v > half) + (u > half)];
            int32_t from = (v > half ? v - half : v) * (half + 1) + (u > half ? u - half : u);
            whole->heights[at] = part->heights[from];
            whole->water[at] = part->water[from];
            whole->outside[at] = part->outside[from] || u != i || v != j;
            memcpy(whole->colours + 3 * at, part->colours + 3 * from, 3);
            memcpy(whole->normals + 3 * at, part->normals + 3 * from, 3);
            *whole->stray = *part->stray > *whole->stray ? *part->stray : *whole->stray;
        }
}

/* An overview is the one piece of a tile, in an export with wider cells and fewer tiles. */
static io_export coarser_export(const io_export *job, int32_t tier, int32_t cells)
{
    io_export coarse = *job;
    double scale = ldexp(job->step, tier) / cells;
    coarse.step = cells;
    coarse.first_tile = (ffl_window){0,
                                     0,
                                     cells + 1,
                                     cells + 1,
                                     job->first_tile.spacing_x * scale,
                                     job->first_tile.spacing_z * scale};
    coarse.has_railway = coarse.has_lines = false;
    coarse.options.columns = ((job->options.columns - 1) >> tier) + 1;
    coarse.options.rows = ((job->options.rows - 1) >> tier) + 1;
    coarse.options.levels = 1;
    coarse.options.max_error =
        fmax(ffl_io_level_error(job, job->options.levels - 1),
             ERROR_IN_CELLS * fmin(coarse.first_tile.spacing_x, coarse.first_tile.spacing_z));
    return coarse;
}

static ffl_status write_piece(io_piece *piece, const io_overview *overview, io_batch *files,
                              io_extent *extent)
{
    IO_TRY(ffl_io_piece_shape(piece));
    if (!piece->ground.index_count)
        return FFL_OK;
    IO_TRY(ffl_io_piece_write(piece, files, ffl_io_overview_file(overview).text));
    *extent = ffl_io_measure_piece(piece);
    return FFL_OK;
}

ffl_status ffl_io_write_overview(const io_export *job, const io_overview *overview,
                                 const ffl_monitor *monitor, io_batch *files, io_extent *extent,
                                 io_digest *digest)
{
    io_digest whole;
    IO_TRY(open_digest(&whole, overview_cells(job), files->error));
    paste(overview, &whole);
    io_export coarse = coarser_export(job, overview->tier, whole.cells);
    io_tile tile = {&coarse,
                    overview->y * coarse.options.columns + overview->x,
                    overview->x,
                    overview->y,
                    coarse.first_tile,
                    monitor,
                    files->error,
                    .heights = whole.heights,
                    .water = whole.water,
                    .outside = whole.outside};
    io_piece piece = {&tile,
                      .cells = whole.cells,
                      .stray = *whole.stray,
                      .is_overview = true,
                      .colours = whole.colours,
                      .normals = whole.normals,
                      .texels = whole.cells + 1};
    ffl_status status = write_piece(&piece, overview, files, extent);
    piece.colours = piece.normals = NULL;
    ffl_io_piece_free(&piece);
    if (status == FFL_OK)
        status = open_digest(digest, whole.cells / 2, files->error);
    if (status == FFL_OK) {
        *digest->stray = *whole.stray;
        thin(&tile, digest);
        halve_texture(whole.colours, whole.cells, digest->colours);
        halve_texture(whole.normals, whole.cells, digest->normals);
    }
    free(whole.heights);
    return status;
}
