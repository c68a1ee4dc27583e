#include "support/files.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char scratch[PATH_MAX], home[PATH_MAX];

int enter_scratch_folder(void **state)
{
    (void)state;
    const char *folder = getenv("TMPDIR");
    if (!folder || !*folder) /* replacing a file on a disk may wait for the disk */
        folder = access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp";
    snprintf(scratch, sizeof scratch, "%s/farfell-test-XXXXXX", folder);
    return getcwd(home, sizeof home) && mkdtemp(scratch) ? chdir(scratch) : -1;
}

int leave_scratch_folder(void **state)
{
    (void)state;
    int result = chdir(home);
    remove_tree(scratch);
    return result;
}

void save_file(const char *path, const void *bytes, size_t count)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, count, file), count);
    assert_int_equal(fclose(file), 0);
}

char *load_file(const char *path, size_t *count)
{
    struct stat facts;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &facts) != 0) {
        fail_msg("cannot read %s", path);
        abort();
    }
    *count = (size_t)facts.st_size;
    char *bytes = allocate(*count + 1, 1);
    assert_int_equal(fread(bytes, 1, *count, file), *count);
    fclose(file);
    return bytes;
}

/* Visits what a folder holds before the folder itself, and sums what `visit` returns. */
static uint64_t walk(const char *path, uint64_t (*visit)(const char *path, bool is_folder))
{
    struct stat facts;
    if (lstat(path, &facts) != 0)
        return 0;
    uint64_t sum = 0;
    DIR *listing = S_ISDIR(facts.st_mode) ? opendir(path) : NULL;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        char inner[PATH_MAX];
        snprintf(inner, sizeof inner, "%s/%s", path, entry->d_name);
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            sum += walk(inner, visit);
    }
    if (listing)
        closedir(listing);
    return sum + visit(path, S_ISDIR(facts.st_mode));
}

static uint64_t remove_one(const char *path, bool is_folder)
{
    assert_int_equal(is_folder ? rmdir(path) : unlink(path), 0);
    return 0;
}

void remove_tree(const char *path)
{
    walk(path, remove_one);
}

static uint64_t hash_one(const char *path, bool is_folder)
{
    if (is_folder)
        return 0;
    size_t count;
    char *bytes = load_file(path, &count);
    uint64_t hash = hash_bytes(hash_bytes(0, path, strlen(path)), bytes, count);
    free(bytes);
    return roll(&hash);
}

uint64_t hash_tree(const char *folder)
{
    return walk(folder, hash_one);
}
