#include "io/path.h"

#include "io/os/os.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *ffl_io_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : malloc((size_t)length + 1);
    va_start(arguments, format);
    if (text)
        vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

const char *ffl_io_file_name(const char *path)
{
    const char *root_end = path + ffl_os_root_bytes(path), *name = path + strlen(path);
    while (name > root_end && !ffl_os_is_separator(name[-1]))
        name--;
    return name;
}

const char *ffl_io_extension(const char *path)
{
    const char *dot = strrchr(ffl_io_file_name(path), '.');
    return dot ? dot + 1 : path + strlen(path);
}

char *ffl_io_with_ending(const char *path, const char *ending)
{
    const char *dot = strrchr(ffl_io_file_name(path), '.');
    return ffl_io_print("%.*s%s", (int)(dot ? (size_t)(dot - path) : strlen(path)), path, ending);
}

char *ffl_io_folder(const char *path)
{
    char *relative = ffl_io_print("%.*s.", (int)(ffl_io_file_name(path) - path), path);
    char *absolute = relative ? ffl_os_real_path(relative) : NULL;
    char *folder =
        absolute ? ffl_io_print("%s%s", absolute, strrchr(absolute, '/')[1] ? "/" : "") : NULL;
    free(absolute);
    free(relative);
    return folder;
}

bool ffl_io_is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

/* Not tolower: in a Turkish locale it does not turn I into i. */
static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool ffl_io_is_among(const char *word, const char *words)
{
    while (*words) {
        size_t length = strcspn(words, " "), same = 0;
        while (same < length && lower(word[same]) == words[same])
            same++;
        if (same == length && word[same] == '\0')
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}
