/* What the reader of a raster format is given, and what it gives back: stored values as floats, and
 * whatever the file says about their scale. Messages leave the file's name to the caller. */
#ifndef FFL_IO_READ_GRID_H
#define FFL_IO_READ_GRID_H

#include "io/report.h"
#include "io/sample.h"

#define IO_FOOT 0.3048
#define IO_SURVEY_FOOT (1200.0 / 3937)
#define IO_UNKNOWN_FORMAT                                                                              \
    "it is neither a recipe nor a heightmap in a format that Farfell knows; if it is samples with no " \
    "header, give `raw_type` and `raw_size`"

/* The files that a heightmap was made from. */
typedef struct io_files {
    char **paths;
    size_t count, capacity;
} io_files;

typedef struct io_input {
    const char *path; /* on disk; for a member of an archive, as GDAL knows it */
    const char *name; /* its own, which may tell its format or its place */
    int file;         /* stays open for as long as the grid */
    uint64_t bytes;
    int32_t channel;  /* from 1, or 0 if none was asked for */
    bool wants_alpha; /* the channel is alpha, wherever that is */
    bool packed;      /* give 65536 * red + 256 * green + blue */
    bool is_member;   /* of an archive */
    int32_t raw_width, raw_height;
    io_sample raw_sample;
    const char *variable;  /* the name of the band, or of one raster among several; NULL if not given */
    char decimal_mark;     /* 0 if not given */
    const double *nodata;  /* as the user gave it, or NULL */
    bool has_sidecar;      /* which says all that is known of the file */
    bool has_pixel_size;   /* so the file need not tell it */
    bool is_first_version; /* of the node: where a file can be read two ways, that version's is kept */
    bool may_foretell;     /* a point cloud is only to tell where it lies, and how dense it is */
    io_files pooled;       /* more point clouds, whose points join this one's */
    const ffl_listener *listener;
    io_files *files; /* gets each other file that is read */
} io_input;

typedef struct io_crs {
    char *text; /* WKT or "EPSG:4326", which the grid owns; NULL if the file names none */
    char name[96];
    bool is_angular;
    bool holds_depths;  /* its vertical axis points down */
    double unit;        /* metres, or degrees, in one of its units; 0 if it does not say */
    double height_unit; /* metres in a unit of height; 0 if it does not say */
    double equator_radius, flattening;
} io_crs;

typedef struct io_grid {
    char format[96];
    int32_t width, height;
    double white;         /* of a plain image, whose values are shares of this; otherwise 0 */
    double max_unsigned;  /* if the values are unsigned integers; otherwise 0 */
    bool is_whole;        /* the values are integers */
    double scale, offset; /* as the file states them; 1 and 0 by default */
    bool has_nodata, has_transform;
    bool has_clear_value; /* `nodata` is a picture's transparent grey, which is a void only on a map */
    bool is_from_gdal;
    bool is_foretold; /* as `may_foretell` allows; it cannot be read */
    double nodata, transform[6];
    io_crs crs;
    const char *needs_pixel_size; /* why, if 1 m would be a wrong guess */

    bool in_order;        /* `read` must be asked for whole rows, from the top, each once */
    bool is_thread_safe;  /* `read` is */
    bool saw_colour;      /* set by `read`: red was taken from pixels that are not grey */
    int32_t block_height; /* rows that are best read together; 0 for one */
    /* May be NULL. Whether the part is known to hold one value, without reading it. */
    bool (*is_blank)(struct io_grid *grid, const ffl_window *part, float *value);
    /* Packed rows. NaN stands for a void. */
    ffl_status (*read)(struct io_grid *grid, const ffl_window *part, float *values, ffl_error *error);
    void (*close)(void *state); /* called if `state` is set, even if opening fails */
    void *state;
} io_grid;

ffl_status ffl_io_files_add(io_files *files, const char *path, ffl_error *error);

/* Sorts all but the first, and drops repeats. */
void ffl_io_files_tidy(io_files *files);
void ffl_io_files_free(io_files *files);

/* Sets the size, if it is within the limits. */
ffl_status ffl_io_grid_size(io_grid *grid, double width, double height, ffl_error *error);

/* The channel to read, from 0, among `count`. */
ffl_status ffl_io_pick_channel(const io_input *input, int count, bool last_is_alpha, int *channel,
                               ffl_error *error);

/* Fails if the file ends first. */
ffl_status ffl_io_read_at(int file, uint64_t offset, void *data, size_t bytes, ffl_error *error);

/* What is too large for a float becomes the largest. */
float ffl_io_to_float(double value);

ffl_status ffl_io_assume_wgs84(io_crs *crs, ffl_error *error);

/* Metres in a unit of length such as "ft", or 0. */
double ffl_io_unit_named(const char *name);

/* Adds what the input's world file, .aux.xml and .prj say to an open grid. */
ffl_status ffl_io_read_companions(const io_input *input, io_grid *grid, ffl_error *error);

/* Finds the input's format, and opens it. */
ffl_status ffl_io_open_grid(const io_input *input, io_grid *grid, ffl_error *error);

/* The south-west one, from a name such as N42E001. */
bool ffl_io_find_hgt_corner(const char *name, double *latitude, double *longitude);
bool ffl_io_is_named_as_hgt(const io_input *input);
bool ffl_io_is_pgm(const char *head, size_t length);
bool ffl_io_is_ascii_grid(const char *head, size_t length);
bool ffl_io_is_xyz(const char *head, size_t length);

ffl_status ffl_io_open_png(const io_input *input, io_grid *grid, ffl_error *error);
ffl_status ffl_io_open_pgm(const io_input *input, io_grid *grid, ffl_error *error);
ffl_status ffl_io_open_raw(const io_input *input, io_grid *grid, ffl_error *error);
ffl_status ffl_io_open_hgt(const io_input *input, io_grid *grid, ffl_error *error);
ffl_status ffl_io_open_exr(const io_input *input, io_grid *grid, ffl_error *error);
ffl_status ffl_io_open_ascii_grid(const io_input *input, io_grid *grid, ffl_error *error);
ffl_status ffl_io_open_xyz(const io_input *input, io_grid *grid, ffl_error *error);
ffl_status ffl_io_open_archive(const io_input *input, io_grid *grid, ffl_error *error);
ffl_status ffl_io_open_with_gdal(const io_input *input, io_grid *grid, ffl_error *error);

#endif
