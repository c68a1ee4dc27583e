#include "io/read/xyz_points.h"

#include "io/path.h"
#include "io/read/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_FIELDS = 64,
    MAX_TITLE_LINES = 100,
    MAX_POINTS = 1 << 27,
    X = IO_EAST,
    Y = IO_NORTH,
    Z = IO_UP
};

typedef struct row {
    char *fields[MAX_FIELDS];
    int count; /* without empty ones at the end */
} row;

typedef struct table {
    int columns[3]; /* of x, y and z */
    int width;      /* fields in the header that named them, or 0 */
    int class_column;
    bool has_classes;
    io_notation *notation;
    size_t rows;
    bool is_survey; /* of the notation; no points are kept */
    io_points *points;
} table;

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t';
}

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
    int words = 0, commas = 0, tab_runs = 0;
    bool comma_stands_apart = false;
    for (const char *at = line; *at; at++) {
        words += !is_blank(*at) && (at == line || is_blank(at[-1]));
        commas += *at == ',';
        tab_runs += words && *at == '\t' && at[1] && at[1] != '\t';
        bool between_digits =
            at > line && at[-1] >= '0' && at[-1] <= '9' && at[1] >= '0' && at[1] <= '9';
        comma_stands_apart = comma_stands_apart || (*at == ',' && !between_digits);
    }
    if (tab_runs >= 2 && !comma_stands_apart)
        return "\t";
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

/* Scanners write x, y and z with fractions, and then whole numbers: the intensity, colour or class. A
 * surveyor's list starts with a whole number, and has north and east in either order. */
static bool is_scanner_row(const row *fields)
{
    for (int i = 0; i < fields->count; i++) {
        const char *field = fields->fields[i];
        bool has_fraction = strpbrk(field, ".,") != NULL;
        double number;
        if (!ffl_io_parse_value(field, &number) || (i <= Z + 1 && has_fraction != (i <= Z)))
            return false;
    }
    return fields->count > 3;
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
        rows += (fields.count == 3 && starts_with_numbers(&fields, (int[]){X, Y})) ||
                is_scanner_row(&fields);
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

/* Likewise under a header, whatever the other columns hold. */
static bool fills_columns(const table *file, const row *fields)
{
    int numbers = 0;
    for (int axis = X; file->width && axis <= Z; axis++)
        numbers += file->columns[axis] < fields->count &&
                   ffl_io_parse_value(fields->fields[file->columns[axis]], &(double){0});
    return numbers >= 2;
}

/* The unit of length that any word of the text names, or 0. */
static double find_unit(const char *text, bool *in_degrees)
{
    static const char between[] = " \t_()[]{}/,.:;=";
    double unit = 0;
    bool is_survey = false;
    while (*(text += strspn(text, between))) {
        char word[32];
        size_t length = strcspn(text, between);
        snprintf(word, sizeof word, "%.*s", (int)length, text);
        unit = unit != 0 ? unit : ffl_io_unit_named(word);
        is_survey = is_survey || ffl_io_is_among(word, "us survey");
        *in_degrees = *in_degrees || ffl_io_is_among(word, u8"lat latitude deg degree degrees \u00b0");
        text += length;
    }
    return unit == IO_FOOT && is_survey ? IO_SURVEY_FOOT : unit;
}

/* The axis that a column's name or its first word stands for, or -1. */
static int find_axis(const char *field)
{
    static const char *const names[3] = {
        "x east easting e lon long lng longitude point_x xcoord rechtswert",
        "y north northing n lat latitude point_y ycoord hochwert",
        ("z h height heights elev elevation elevations alt altitude value grid_code point_z band1 "
         "band_1")};
    static const char *const enders[] = {" ([", " ([_/.:"};
    field += strspn(field, "#/ ");
    for (size_t i = 0; i < IO_COUNT(enders); i++) {
        char name[32];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(field, enders[i]), field);
        /* Only a unit may follow, so that z_error is not taken for z. */
        bool in_degrees = false;
        if (i > 0 && find_unit(field + strlen(name), &in_degrees) == 0 && !in_degrees)
            break;
        for (int axis = X; axis <= Z; axis++)
            if (ffl_io_is_among(name, names[axis]))
                return axis;
    }
    return -1;
}

/* Where spaces part the fields, a unit in brackets has become a field of its own. */
static void rejoin_units(row *fields)
{
    int kept = 1;
    for (int i = 1; i < fields->count; i++) {
        char *name = fields->fields[kept - 1], *field = fields->fields[i];
        if (*field && strchr("([", *field) && *name && !strpbrk(name, "(["))
            memset(name + strlen(name), ' ', (size_t)(field - name) - strlen(name));
        else
            fields->fields[kept++] = field;
    }
    fields->count = kept;
}

/* Takes the order of the columns from a line that names all three, or two of just three. */
static bool read_names(table *file, const row *fields)
{
    int columns[3] = {-1, -1, -1}, found = 0;
    for (int i = 0; i < fields->count; i++) {
        int axis = find_axis(fields->fields[i]);
        if (axis >= 0 && columns[axis] < 0) {
            columns[axis] = i;
            found++;
        }
    }
    for (int axis = X; found == 2 && fields->count == 3 && axis <= Z; axis++)
        if (columns[axis] < 0) {
            columns[axis] = X + Y + Z - columns[(axis + 1) % 3] - columns[(axis + 2) % 3];
            found++;
        }
    if (found < 3)
        return false;
    memcpy(file->columns, columns, sizeof columns);
    file->width = fields->count;
    for (int i = 0; i < fields->count; i++)
        if (ffl_io_is_among(fields->fields[i], "classification")) {
            file->has_classes = true;
            file->class_column = i;
        }
    return true;
}

/* A line above the points: their columns' names, their units, or a title such as "Heights in feet". */
static void read_heading(table *file, row *fields)
{
    io_points *all = file->points;
    rejoin_units(fields);
    bool has_names = read_names(file, fields), in_degrees = false, is_about_height = false;
    double last_unit = 0;
    for (int i = 0; i < fields->count; i++) {
        double unit = find_unit(fields->fields[i], &in_degrees);
        is_about_height = is_about_height || find_axis(fields->fields[i]) == Z;
        last_unit = unit != 0 && is_about_height ? unit : last_unit;
    }
    all->units[Z] = !has_names && last_unit != 0 ? last_unit : all->units[Z];
    if (fields->count != (file->width ? file->width : 3))
        return;
    double units[3];
    bool are_degrees[3] = {false};
    for (int axis = X; axis <= Z; axis++)
        units[axis] = find_unit(fields->fields[file->columns[axis]], &are_degrees[axis]);
    /* Three words of a title are not columns; but a name with its unit in brackets is. */
    bool are_units = (units[X] != 0 || are_degrees[X]) && units[Y] == units[X];
    for (int axis = X; axis <= Z; axis++)
        if (units[axis] != 0 &&
            (has_names || are_units || strpbrk(fields->fields[file->columns[axis]], "([_")))
            all->units[axis] = units[axis];
    all->in_degrees = all->in_degrees || ((has_names || are_units) && are_degrees[Y]);
}

static ffl_status read_field(table *file, const row *fields, int axis, long long line, double *value,
                             ffl_error *error)
{
    const char *field = file->columns[axis] < fields->count ? fields->fields[file->columns[axis]] : "";
    *value = NAN;
    if (axis == Z && !*field)
        return FFL_OK;
    if (!*field)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "line %lld has no %s in field %d", line,
                       axis == X ? "x" : "y", file->columns[axis] + 1);
    IO_TRY(ffl_io_read_value(file->notation, field, (io_column)axis, line, value, error));
    return axis != Z && isnan(*value)
               ? IO_FAIL(error, FFL_ERROR_FORMAT, "line %lld has \"%.40s\" in place of x or y", line,
                         field)
               : FFL_OK;
}

static io_point_kind find_kind(const table *file, const row *fields)
{
    double number;
    int column = file->class_column;
    if (!file->has_classes || column >= fields->count ||
        !ffl_io_parse_value(fields->fields[column], &number) || !(number >= 0 && number <= UINT8_MAX))
        return IO_UNSORTED;
    return ffl_io_cloud_classify(&file->points->cloud, (int)number, true, true);
}

static ffl_status add_point(table *file, const row *fields, long long line, ffl_error *error)
{
    io_points *all = file->points;
    if (file->rows == 0 && !file->width && is_scanner_row(fields))
        file->width = fields->count;
    if (fields->count > (file->width ? file->width : 3))
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "line %lld has %d fields, so which are x, y and the height is ambiguous; keep "
                       "three, or name all "
                       "in a header row. Decimal commas need semicolons between fields",
                       line, fields->count);
    double values[3];
    for (int axis = X; axis <= Z; axis++)
        IO_TRY(read_field(file, fields, axis, line, &values[axis], error));
    file->rows++;
    if (file->is_survey)
        return FFL_OK;
    if (all->cloud.count == MAX_POINTS)
        return IO_FAIL(error, FFL_ERROR_LIMIT,
                       "it has more than %d points; convert it to LAS or GeoTIFF", MAX_POINTS);
    io_point point = {{values[X], values[Y]},
                      ffl_io_to_float(values[Z]),
                      (uint32_t)line % (1u << 29),
                      find_kind(file, fields) & 7u};
    return ffl_io_cloud_add(&all->cloud, point, error);
}

/* A spreadsheet's errors, such as #DIV/0! and #N/A, start as comments do. */
static bool starts_comment(const char *text)
{
    if (*text != '#')
        return false;
    size_t capitals = strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    char after = text[1 + capitals];
    return !(capitals > 0 && (after == '!' || after == '?')) && strncmp(text, "#N/A", 4) != 0;
}

static ffl_status read_rows(io_text *text, table *file, ffl_error *error)
{
    while (!file->is_survey || !file->notation->mark) {
        char *line;
        row fields;
        IO_TRY(ffl_io_text_line(text, &line, error));
        long long number = ffl_io_text_line_number(text);
        bool in_data = file->rows > 0;
        if (!line || (!in_data && number > MAX_TITLE_LINES))
            return in_data ? FFL_OK
                           : IO_FAIL(error, FFL_ERROR_FORMAT, "it has no rows of x, y and a height");
        bool is_comment = starts_comment(line + strspn(line, " \t"));
        split(line + (is_comment ? strspn(line, " \t#") : 0), &fields);
        if (fields.count == 0 || (in_data && is_comment))
            continue;
        if (!in_data && (is_comment || !(looks_like_data(&fields) || fills_columns(file, &fields) ||
                                         starts_with_numbers(&fields, file->columns))))
            read_heading(file, &fields);
        else
            IO_TRY(add_point(file, &fields, number, error));
    }
    return FFL_OK;
}

typedef struct survey {
    const io_input *input;
    io_notation notation;
} survey;

static ffl_status survey_rows(void *user, ffl_error *error)
{
    survey *of = user;
    io_text *text;
    table file = {{X, Y, Z},
                  .notation = &of->notation,
                  .is_survey = true,
                  .points = &(io_points){.in_degrees = false}};
    ffl_status status = ffl_io_text_open(of->input, &text, error);
    if (status == FFL_OK)
        status = read_rows(text, &file, error);
    ffl_io_text_close(text);
    return status;
}

ffl_status ffl_io_read_points(const io_input *input, io_points *points, ffl_error *error)
{
    io_text *text;
    survey numbers = {input, ffl_io_notation(input, survey_rows, &numbers)};
    table file = {{X, Y, Z}, .notation = &numbers.notation, .points = points};
    *points = (io_points){0};
    ffl_status status = ffl_io_text_open(input, &text, error);
    if (status == FFL_OK)
        status = read_rows(text, &file, error);
    if (status == FFL_OK && !ffl_io_text_ended_line(text))
        ffl_io_note(input->listener,
                    "the last line of %s has no line end, so the file may be cut short", input->name);
    ffl_io_text_close(text);
    return status;
}
