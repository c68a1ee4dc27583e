#include "text/letters.h"

#include <stdlib.h>
#include <yaml.h>

static uint32_t unit_at(const text_letters *letters, size_t offset)
{
    const uint8_t *at = (const uint8_t *)letters->bytes + offset;
    return letters->unit == 1 ? *at : at[letters->low_byte] | (uint32_t)at[1 - letters->low_byte] << 8;
}

static yaml_encoding_t encoding_of(const char *bytes, size_t length)
{
    yaml_parser_t parser;
    yaml_token_t first;
    if (!yaml_parser_initialize(&parser))
        return YAML_ANY_ENCODING;
    yaml_parser_set_input_string(&parser, (const unsigned char *)bytes, length);
    yaml_parser_scan(&parser, &first);
    yaml_token_delete(&first);
    yaml_encoding_t encoding = parser.encoding;
    yaml_parser_delete(&parser);
    return encoding;
}

bool ffl_letters_find(text_letters *letters, const char *bytes, size_t length)
{
    yaml_encoding_t encoding = encoding_of(bytes, length);
    *letters = (text_letters){.bytes = bytes,
                              .unit = encoding == YAML_UTF8_ENCODING ? 1 : 2,
                              .low_byte = encoding == YAML_UTF16BE_ENCODING,
                              .ascii = malloc(length + 1),
                              .offsets = malloc((length + 1) * sizeof(uint32_t))};
    if (encoding == YAML_ANY_ENCODING || !letters->ascii || !letters->offsets)
        return false;
    size_t mark = letters->unit == 2 ? 2 : length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (size_t at = mark; at + letters->unit <= length; at += letters->unit) {
        uint32_t unit = unit_at(letters, at);
        bool goes_on = letters->unit == 1 ? (unit & 0xc0) == 0x80 : (unit & 0xfc00) == 0xdc00;
        if (goes_on)
            continue;
        letters->ascii[letters->count] = (char)(unit && unit < 0x80 ? unit : TEXT_NOT_ASCII);
        letters->offsets[letters->count++] = (uint32_t)at;
    }
    letters->ascii[letters->count] = '\0';
    letters->offsets[letters->count] = (uint32_t)(length - length % letters->unit);
    return true;
}

void ffl_letters_free(text_letters *letters)
{
    free(letters->ascii);
    free(letters->offsets);
}

uint32_t ffl_letters_units(const text_letters *letters, size_t index)
{
    uint32_t units = 0;
    for (size_t at = letters->offsets[index]; at < letters->offsets[index + 1]; at += letters->unit)
        units = (uint32_t)((uint64_t)units << 8 * letters->unit) | unit_at(letters, at);
    return units;
}
