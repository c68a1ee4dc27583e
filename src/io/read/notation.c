#include "io/read/notation.h"

#include "io/number.h"
#include "io/path.h"

#include <math.h>
#include <string.h>

enum { MAX_NUMBER = 64 };

/* No ground is this many thousand metres or feet high, so 412,125 has a fraction. */
static const double TOO_MANY_THOUSANDS = 30;

io_notation ffl_io_notation(const io_input *input, ffl_status (*survey)(void *, ffl_error *),
                            void *user)
{
    return (io_notation){input->decimal_mark, input->decimal_mark != 0, input->is_first_version,
                         .survey = survey, .user = user};
}

/* The length of the mark between thousands that `text` starts with, or 0. */
static size_t gap_length(const char *text, char decimal_mark)
{
    static const char *const gaps[] = {",",        ".",        " ",        "'",
                                       u8"\u00a0", u8"\u202f", u8"\u2009", u8"\u2019"};
    for (size_t i = 0; *text != decimal_mark && i < IO_COUNT(gaps); i++)
        if (*text == *gaps[i] && strncmp(text, gaps[i], strlen(gaps[i])) == 0)
            return strlen(gaps[i]);
    return 0;
}

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

static bool parse_with(const char *word, char decimal_mark, double *value)
{
    static const char MINUS[] = u8"\u2212";
    char plain[MAX_NUMBER], *end = plain;
    if (strlen(word) >= sizeof plain)
        return false;
    if (*word == '-' || *word == '+') {
        *end++ = *word++;
    } else if (strncmp(word, MINUS, sizeof MINUS - 1) == 0) {
        *end++ = '-';
        word += sizeof MINUS - 1;
    }
    size_t leading = count_digits(word);
    bool may_group = leading >= 1 && leading <= 3 && *word != '0';
    for (size_t digits = leading, gap;; digits = 3, word += gap) {
        end = (char *)memcpy(end, word, digits) + digits;
        word += digits;
        gap = gap_length(word, decimal_mark);
        if (!gap)
            break;
        if (!may_group || count_digits(word + gap) != 3)
            return false;
    }
    if (*word == decimal_mark) {
        if (decimal_mark == ',' && !(leading && count_digits(word + 1))) /* it parts two values */
            return false;
        *end++ = '.';
        word++;
    }
    memcpy(end, word, strlen(word) + 1);
    return !strchr(word, '.') && ffl_io_parse_number(plain, value);
}

static bool is_void_word(const char *word)
{
    return ffl_io_is_among(word, "nan -nan +nan na n/a #n/a null none nodata");
}

bool ffl_io_parse_value(const char *word, double *value)
{
    if (ffl_io_parse_number(word, value) || parse_with(word, ',', value) ||
        parse_with(word, '.', value))
        return true;
    *value = NAN;
    return is_void_word(word);
}

bool ffl_io_reads_two_ways(const char *word)
{
    double by_point, by_comma;
    return parse_with(word, '.', &by_point) && parse_with(word, ',', &by_comma) && by_point != by_comma;
}

/* 950 and 980 beside 1,200 are a series that has passed a thousand. */
static bool passes_a_thousand(const io_notation *notation)
{
    for (int i = 0; i < IO_COLUMNS; i++)
        if (notation->columns[i].has_doubt && notation->columns[i].has_more_hundreds)
            return true;
    return false;
}

static ffl_status find_mark(io_notation *notation, const char *word, long long line, ffl_error *error)
{
    notation->is_surveying = true;
    IO_TRY(notation->survey(notation->user, error));
    notation->is_surveying = false;
    if (notation->mark)
        return FFL_OK;
    bool is_series = passes_a_thousand(notation);
    if (strchr(word, '.') ? !is_series || notation->is_first_version : is_series)
        notation->mark = '.';
    else if (strchr(word, ',') && (notation->header_has_commas || notation->is_first_version))
        notation->mark = ',';
    else
        return IO_FAIL(
            error, FFL_ERROR_FORMAT,
            "line %lld: \"%s\" is ambiguous, as its %s may part thousands or start a fraction; "
            "give `decimal_mark`",
            line, word, strchr(word, '.') ? "point" : "comma");
    return FFL_OK;
}

static void count_hundreds(io_notation *notation, io_column column, double value)
{
    double *first = &notation->columns[column].hundreds;
    if (fabs(value) < 100 || fabs(value) >= 1000)
        return;
    notation->columns[column].has_more_hundreds |= *first != 0 && *first != value;
    *first = *first != 0 ? *first : value;
}

static ffl_status read_marked(io_notation *notation, const char *word, io_column column, long long line,
                              double *value, ffl_error *error)
{
    double by_point, by_comma;
    bool takes_point = parse_with(word, '.', &by_point), takes_comma = parse_with(word, ',', &by_comma);
    if (!takes_point && !takes_comma) {
        *value = NAN;
        return is_void_word(word) ? FFL_OK
                                  : IO_FAIL(error, FFL_ERROR_FORMAT,
                                            "line %lld: \"%.40s\" is not a number", line, word);
    }
    if (takes_point && takes_comma && by_point == by_comma) {
        *value = by_point;
        return FFL_OK;
    }
    char own = strchr(word, '.') ? '.' : ',', mark = takes_point ? '.' : ',';
    if (takes_point && takes_comma) {
        double with_fraction = own == '.' ? by_point : by_comma;
        if (!notation->is_stated && column == IO_UP && fabs(with_fraction) >= TOO_MANY_THOUSANDS) {
            mark = own;
        } else {
            notation->columns[column].has_doubt |= notation->is_surveying;
            if (!notation->mark && !notation->is_surveying)
                IO_TRY(find_mark(notation, word, line, error));
            mark = notation->mark;
            notation->grouped_line = mark && mark != own ? line : notation->grouped_line;
        }
    }
    *value = mark == ',' ? by_comma : by_point;
    notation->mark = notation->mark ? notation->mark : mark;
    notation->dissenting_line = mark != notation->mark ? line : notation->dissenting_line;
    if (notation->grouped_line && notation->dissenting_line && !notation->is_stated)
        return IO_FAIL(
            error, FFL_ERROR_FORMAT,
            "it has both decimal points and decimal commas, as on line %lld, so a number on line "
            "%lld is ambiguous; give `decimal_mark`",
            notation->dissenting_line, notation->grouped_line);
    return FFL_OK;
}

/* Many a large grid holds nothing else. */
static bool parse_whole(const char *word, double *value)
{
    enum { MOST_DIGITS = 9 };
    const char *digits = word + (*word == '-');
    int32_t whole = 0, count = 0;
    for (; count < MOST_DIGITS && digits[count] >= '0' && digits[count] <= '9'; count++)
        whole = 10 * whole + (digits[count] - '0');
    *value = digits == word ? whole : -(double)whole;
    return count > 0 && !digits[count];
}

ffl_status ffl_io_read_value(io_notation *notation, const char *word, io_column column, long long line,
                             double *value, ffl_error *error)
{
    bool is_plain =
        notation->mark == '.'
            ? ffl_io_parse_number(word, value)
            : parse_whole(word, value) || (!strchr(word, '.') && ffl_io_parse_number(word, value));
    if (!is_plain)
        return read_marked(notation, word, column, line, value, error);
    if (notation->is_surveying)
        count_hundreds(notation, column, *value);
    return FFL_OK;
}
