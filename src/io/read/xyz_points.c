#include "io/read/xyz_points.h"

#include "io/path.h"
#include "io/read/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FIELDS = 64, MAX_TITLE_LINES = 100, MAX_POINTS = 1 << 27, X = 0, Y, Z };

typedef struct row {
    char *fields[MAX_FIELDS];
    int count; /* without empty ones at the end */
} row;

typedef struct table {
    int columns[3];                   /* of x, y and z */
    int width;                        /* fields in the header that named them, or 0 */
    long long point_line, comma_line; /* where each decimal mark was first seen */
    io_points *points;
} table;

static char *trimmed(char *field)
{
    field += strspn(field, " \t\"'");
    for (size_t length = strlen(field); length > 0 && strchr(" \t\"'", field[length - 1]);)
        field[--length] = '\0';
    return field;
}

/* A comma parts fields unless something else does, as in "1,5 2,5 3,5". */
static const char *choose_separators(const char *line)
{
    if (strchr(line, ';'))
        return ";";
    if (strchr(line, '|'))
        return "|";
    int words = 0, commas = 0;
    bool comma_stands_apart = false;
    for (const char *at = line; *at; at++) {
        words += !strchr(" \t", *at) && (at == line || strchr(" \t", at[-1]));
        commas += *at == ',';
        bool between_digits =
            at > line && at[-1] >= '0' && at[-1] <= '9' && at[1] >= '0' && at[1] <= '9';
        comma_stands_apart = comma_stands_apart || (*at == ',' && !between_digits);
    }
    if (commas >= 2 && (comma_stands_apart || words < 3))
        return ",";
    return strchr(line + strspn(line, " \t"), ' ') || !strchr(line, '\t') ? " \t" : "\t";
}

static void split(char *line, row *result)
{
    const char *separators = choose_separators(line);
    bool in_runs = separators[1] != '\0' || (separators[0] == '\t' && strstr(line, "\t\t"));
    int count = result->count = 0;
    for (bool is_last = false; !is_last && count < MAX_FIELDS;) {
        line += in_runs ? strspn(line, separators) : 0;
        char *quote_end = line[0] == '"' ? strchr(line + 1, '"') : NULL;
        char *end = (quote_end ? quote_end : line) + strcspn(quote_end ? quote_end : line, separators);
        is_last = !*end;
        *end = '\0';
        result->fields[count++] = trimmed(line);
        result->count = *result->fields[count - 1] ? count : result->count;
        line = end + 1;
    }
}

static bool starts_with_numbers(const row *fields, const int *columns)
{
    double value;
    return fields->count > columns[X] && fields->count > columns[Y] &&
           ffl_io_parse_value(fields->fields[columns[X]], &value) &&
           ffl_io_parse_value(fields->fields[columns[Y]], &value);
}

bool ffl_io_is_xyz(const char *head, size_t length)
{
    enum { ENOUGH_ROWS = 3 };
    char plain[2048], *rest = NULL;
    int rows = 0;
    if (!ffl_io_text_head(head, length, plain, sizeof plain) || strchr(plain, '<'))
        return false;
    for (char *line = strtok_r(plain, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        row fields;
        split(line, &fields);
        rows += fields.count == 3 && starts_with_numbers(&fields, (int[]){X, Y});
    }
    return rows >= ENOUGH_ROWS;
}

/* A damaged first row must not pass for a title, and be skipped. */
static bool looks_like_data(const row *fields)
{
    static const char numeric[] =
        "0123456789+-.,eE' \xc2\xa0\xe2\x80\xaf"; /* with marks between thousands */
    int numbers = 0;
    for (int i = 0; i < fields->count; i++) {
        const char *field = fields->fields[i];
        numbers += *field && !field[strspn(field, numeric)] && strpbrk(field, "0123456789");
    }
    return numbers >= 2 && numbers >= fields->count - 1;
}

/* Takes the order of the columns from a line that names all three, or two of just three. */
static void read_names(table *file, row *fields)
{
    static const char *const names[3] = {
        "x east easting e lon long lng longitude point_x xcoord rechtswert",
        "y north northing n lat latitude point_y ycoord hochwert",
        "z h height elev elevation alt altitude value grid_code point_z band1 band_1"};
    int columns[3] = {-1, -1, -1}, found = 0;
    bool in_degrees = false;
    for (int i = 0; i < fields->count; i++) {
        char *name = fields->fields[i] + strspn(fields->fields[i], "#/ ");
        name[strcspn(name, " ([")] = '\0';
        for (int axis = X; axis <= Z; axis++)
            if (columns[axis] < 0 && ffl_io_is_among(name, names[axis])) {
                columns[axis] = i;
                found++;
            }
        in_degrees = in_degrees || ffl_io_is_among(name, "lat latitude");
    }
    for (int axis = X; found == 2 && fields->count == 3 && axis <= Z; axis++)
        if (columns[axis] < 0) {
            columns[axis] = X + Y + Z - columns[(axis + 1) % 3] - columns[(axis + 2) % 3];
            found++;
        }
    if (found < 3)
        return;
    memcpy(file->columns, columns, sizeof columns);
    file->width = fields->count;
    file->points->in_degrees = in_degrees;
}

static ffl_status read_field(table *file, const row *fields, int axis, long long line, double *value,
                             ffl_error *error)
{
    const char *field = file->columns[axis] < fields->count ? fields->fields[file->columns[axis]] : "";
    *value = NAN;
    if (axis == Z && !*field)
        return FFL_OK;
    if (!ffl_io_parse_value(field, value) || (axis != Z && isnan(*value)))
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "line %lld: \"%.40s\" is not a plain number; each row is x, y and a height",
                       line, field);
    if (!file->point_line && strchr(field, '.'))
        file->point_line = line;
    if (!file->comma_line && strchr(field, ','))
        file->comma_line = line;
    if (file->point_line && file->comma_line)
        return IO_FAIL(
            error, FFL_ERROR_FORMAT,
            "a number on line %lld has a comma and one on line %lld a point, so the decimal mark is "
            "ambiguous; save it with no thousands separators",
            file->comma_line, file->point_line);
    return FFL_OK;
}

static ffl_status add_point(table *file, const row *fields, long long line, ffl_error *error)
{
    io_points *all = file->points;
    if (fields->count > (file->width ? file->width : 3))
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "line %lld has %d fields, so which are x, y and the height is ambiguous; keep "
                       "three, or name all "
                       "in a header row. Decimal commas need semicolons between fields",
                       line, fields->count);
    double values[3];
    for (int axis = X; axis <= Z; axis++)
        IO_TRY(read_field(file, fields, axis, line, &values[axis], error));
    if (all->count == MAX_POINTS)
        return IO_FAIL(error, FFL_ERROR_LIMIT, "it has more than %d points; convert it to GeoTIFF",
                       MAX_POINTS);
    if (all->count == all->capacity) {
        size_t capacity = all->capacity ? 2 * all->capacity : 1024;
        io_point *points = realloc(all->points, capacity * sizeof *points);
        if (!points)
            return IO_FAIL_MEMORY(error);
        all->points = points;
        all->capacity = capacity;
    }
    all->points[all->count++] =
        (io_point){{values[X], values[Y]}, ffl_io_to_float(values[Z]), (uint32_t)line};
    return FFL_OK;
}

static ffl_status read_rows(io_text *text, table *file, ffl_error *error)
{
    for (;;) {
        char *line;
        row fields;
        IO_TRY(ffl_io_text_line(text, &line, error));
        long long number = ffl_io_text_line_number(text);
        bool in_data = file->points->count > 0;
        if (!line || (!in_data && number > MAX_TITLE_LINES))
            return in_data ? FFL_OK
                           : IO_FAIL(error, FFL_ERROR_FORMAT, "it has no rows of x, y and a height");
        bool is_comment = line[strspn(line, " \t")] == '#';
        split(line + (is_comment ? strspn(line, " \t#") : 0), &fields);
        if (fields.count == 0 || (in_data && is_comment))
            continue;
        if (!in_data &&
            (is_comment || !(looks_like_data(&fields) || starts_with_numbers(&fields, file->columns))))
            read_names(file, &fields);
        else
            IO_TRY(add_point(file, &fields, number, error));
    }
}

ffl_status ffl_io_read_points(const io_input *input, io_points *points, ffl_error *error)
{
    io_text *text;
    table file = {{X, Y, Z}, .points = points};
    *points = (io_points){0};
    ffl_status status = ffl_io_text_open(input, &text, error);
    if (status == FFL_OK)
        status = read_rows(text, &file, error);
    if (status == FFL_OK && !ffl_io_text_ended_line(text))
        ffl_io_note(input->listener,
                    "the last line of %s has no line end, so the file may be cut short", input->name);
    free(text);
    return status;
}
