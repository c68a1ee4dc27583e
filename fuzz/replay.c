/* Runs a target on every file in the folders given, with no fuzzer. */
#include "harness.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>

int main(int count, char **folders)
{
    patience = 10;
    glob_t files = {0};
    for (int i = 1; i < count; i++) {
        char pattern[PATH_MAX];
        snprintf(pattern, sizeof pattern, "%s/*", folders[i]);
        glob(pattern, i > 1 ? GLOB_APPEND : 0, NULL, &files);
    }
    size_t replayed = 0;
    for (; replayed < files.gl_pathc; replayed++) {
        size_t size;
        char *bytes = load_file(files.gl_pathv[replayed], &size);
        fprintf(stderr, "%s\n", files.gl_pathv[replayed]);
        LLVMFuzzerTestOneInput((const uint8_t *)bytes, size);
        free(bytes);
    }
    globfree(&files);
    return replayed == 0;
}
