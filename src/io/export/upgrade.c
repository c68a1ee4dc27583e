/* Takes over a folder that release 1.0 made with the same settings. Every tile is made again. The old
 * manifest is kept first, so at any moment each old record still shows which files are untouched, and
 * only those are replaced. */
#include "io/export/folder.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#define OLD_MANIFEST IO_RECORDS "/manifest-1.0.json"
/* Under this name it vouches for nothing, so every old file that differs is kept. */
#define UNSURE_MANIFEST IO_RECORDS "/manifest-1.0-unsure.json"

/* Passes blanks, comments, and the lines that a recipe may have gained since 1.0. A heightmap's version
 * decides only how its voids are filled, and 1.0 shortened the climate's reach on a large one. */
static const char *next_word(const char *text, bool is_large)
{
    static const char *const PASSED[] = {
        "reach:",      "#",         "version:",     "decimal_mark:",
        "place:",      "cut:",      "scale_error:", "view_on:",
        "lowland: 0 ", "soil: 0 ",  "sediment: 0 ", "volcanoes: 0 ",
        "karst: 0 ",   "beds: 0 ",  "strike:",      "fold_width:",
        "ice: 0 ",     "youth: 0 ", "folds: 0 ",    "faults: 0 ",
        "drifts: 0 ",  "waves: 0 ", "swell:",       "main_line: direct ",
        "line_on:",    "line_size:"};
    for (;; text += strcspn(text, "\n")) {
        text += strspn(text, " \n");
        bool is_passed = false;
        for (size_t i = !is_large; i < IO_COUNT(PASSED); i++)
            is_passed |= strncmp(text, PASSED[i], strlen(PASSED[i])) == 0;
        if (!is_passed)
            return text;
    }
}

static bool is_same_recipe(const char *a, const char *b, bool is_large)
{
    while (a && b) {
        a = next_word(a, is_large);
        b = next_word(b, is_large);
        size_t word = strcspn(a, " \n");
        if (word != strcspn(b, " \n") || memcmp(a, b, word) != 0)
            break;
        if (!word)
            return true;
        a += word;
        b += word;
    }
    return false;
}

static double number(const json_t *manifest, const char *key)
{
    return json_number_value(json_object_get(manifest, key));
}

/* 1.0 knew a large heightmap only by one file's length and date, which prove nothing. */
static bool is_unsure(const json_t *manifest)
{
    return number(manifest, "heightmap_files") != 0;
}

void ffl_io_excuse_release(const io_export *job, const json_t *old, json_t *ours)
{
    /* 1.0 gave the last sample of a heightmap a Godot region of its own, or one of twice the size. */
    bool abuts = job->target->overlap == 0, has_map = ffl_world_get_info(job->world)->extent.width > 0;
    const struct {
        const char *key;
        bool is_excused;
    } keys[] = {{"farfell", true},
                {"generator", true},
                {"files", true},
                {"texts", true},
                {"tile_files", true},
                {"tiles", true},
                {"masks", true},
                {"lakes", true},
                {"place", true},
                {"globe", true},
                {"drape", !job->drape},
                {"edits", !job->edits},
                {"import", !job->target->usual_levels},
                {"props", number(old, "props") == 0},
                {"range", has_map && job->has_usual_range},
                {"columns", abuts && has_map && number(old, "columns") == number(ours, "columns") + 1},
                {"rows", abuts && has_map && number(old, "rows") == number(ours, "rows") + 1},
                {"size", abuts && has_map && number(old, "size") == 2 * number(ours, "size")},
                {"heightmap_files", true},
                {"heightmaps", is_unsure(ours)},
                {"recipe",
                 is_same_recipe(json_string_value(json_object_get(old, "recipe")),
                                json_string_value(json_object_get(ours, "recipe")), is_unsure(ours))}};
    for (size_t i = 0; i < IO_COUNT(keys); i++)
        if (keys[i].is_excused)
            json_object_del(ours, keys[i].key);
}

static ffl_status keep_manifest(const char *folder, const char *name, ffl_error *error)
{
    uint8_t *text;
    size_t length;
    IO_TRY(ffl_io_read_whole(ffl_io_join(folder, IO_MANIFEST).text, &text, &length, error));
    ffl_status status = ffl_io_write_new_file(ffl_io_join(folder, name).text, text, length, error);
    free(text);
    return status;
}

ffl_status ffl_io_upgrade_folder(const io_export *job, const json_t *old, const json_t *ours,
                                 const char *instructions, ffl_error *error)
{
    IO_TRY(keep_manifest(job->folder, is_unsure(ours) ? UNSURE_MANIFEST : OLD_MANIFEST, error));
    ffl_io_note(&job->options.listener,
                "%s was made by Farfell 1.0, so its tiles are brought up to date", job->folder);
    const char *recipe = json_string_value(json_object_get(ours, "recipe"));
    const json_t *old_recipe = json_object_get(old, "recipe");
    io_path path = ffl_io_join(job->folder, "recipe.yaml");
    uint32_t crc;
    if (ffl_io_checksum_file(path.text, &crc) &&
        crc == libdeflate_crc32(0, json_string_value(old_recipe), json_string_length(old_recipe)))
        IO_TRY(ffl_io_write_file(path.text, recipe, strlen(recipe), error));
    io_batch batch = {job->folder, .error = error};
    ffl_status status = ffl_io_batch_add_text(&batch, "IMPORT.txt", instructions);
    if (status == FFL_OK)
        status = ffl_io_batch_commit(&batch);
    ffl_io_note_saved(&job->options.listener, batch.saved);
    ffl_io_batch_close(&batch);
    return status;
}

bool ffl_io_find_old_key(const char *folder, uint32_t *key)
{
    return ffl_io_checksum_file(ffl_io_join(folder, OLD_MANIFEST).text, key);
}
