/* Keeps messages to one line of UTF-8. */
#ifndef FFL_SHARED_PRINTABLE_H
#define FFL_SHARED_PRINTABLE_H

/* The bytes of the printable character that starts here, or 0 (RFC 3629, section 4). */
static inline int ffl_printable_length(const unsigned char *c)
{
    if (*c < 0x80)
        return *c >= ' ' && *c != 0x7F;
    int length = *c < 0xC2 || *c > 0xF4 ? 0 : *c < 0xE0 ? 2 : *c < 0xF0 ? 3 : 4;
    int low = *c == 0xE0 ? 0xA0 : *c == 0xF0 ? 0x90 : 0x80;
    int high = *c == 0xED ? 0x9F : *c == 0xF4 ? 0x8F : 0xBF;
    for (int i = 1; i < length; i++, low = 0x80, high = 0xBF)
        if (c[i] < low || c[i] > high)
            return 0;
    return length;
}

/* Messages quote paths and the caller's text, which may hold line breaks or terminal escapes, or be cut
 * within a character. Replaces all such bytes. */
static inline void ffl_make_printable(char *text)
{
    while (*text) {
        int length = ffl_printable_length((const unsigned char *)text);
        if (!length)
            *text++ = '?';
        text += length;
    }
}

#endif
