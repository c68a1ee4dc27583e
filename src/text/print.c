#include "text/print.h"

#include "shared/float_mode.h"
#include "shared/sized.h"
#include "text/builder.h"

static const ffl_print_options DEFAULT_OPTIONS = {.size = sizeof(ffl_print_options)};

void ffl_print_options_init(ffl_print_options *options, size_t size)
{
    ffl_sized_init(options, size, &DEFAULT_OPTIONS, sizeof DEFAULT_OPTIONS);
}

void ffl_print_scalar(ffl_text_out *out, const char *text)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_/.0123456789-";
    if (*text && *text != '-' && !text[strspn(text, plain)] && !ffl_is_word(text, "null")) {
        ffl_text_add(out, "%s", text);
        return;
    }
    ffl_text_add(out, "\"");
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at == '"' || *at == '\\')
            ffl_text_add(out, "\\%c", *at);
        else if (*at < 0x20 || *at == 0x7f)
            ffl_text_add(out, "\\x%02x", *at);
        else if (*at == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0) /* YAML's other control characters */
            ffl_text_add(out, "\\x%02x", *++at);
        else if (*at == 0xe2 && at[1] == 0x80 && (at[2] | 1) == 0xa9) /* and its other line ends */
            ffl_text_add(out, "\\%c", *(at += 2) == 0xa8 ? 'L' : 'P');
        else
            ffl_text_add(out, "%c", *at);
    }
    ffl_text_add(out, "\"");
}

static ffl_status read_bare(ffl_context *context, const char *text, size_t length,
                            const ffl_print_options *options, ffl_recipe **recipe, ffl_error *error)
{
    const ffl_open_options bare = {
        .size = sizeof bare, .unchecked = 1, .folder = options->folder, .label = options->label};
    return ffl_recipe_read(context, text, length, &bare, recipe, error);
}

static ffl_status print_edited(const ffl_recipe *recipe, const ffl_print_options *options,
                               ffl_text_out *out, ffl_error *error)
{
    ffl_context_options one_thread;
    ffl_context_options_init(&one_thread, sizeof one_thread);
    one_thread.threads = 1;
    ffl_context *context;
    TEXT_TRY(ffl_context_create(&one_thread, &context, error));
    ffl_recipe *theirs = NULL, *base = NULL;
    ffl_status status =
        read_bare(context, options->original, options->original_length, options, &theirs, error);
    if (status == FFL_OK && options->base)
        status = read_bare(context, options->base, options->base_length, options, &base, error);
    if (status == FFL_OK && base)
        status = ffl_merge(base, recipe, theirs, error);
    if (status == FFL_OK && !(out->text = malloc(options->original_length + 1)))
        status = TEXT_FAIL_MEMORY(error);
    if (status == FFL_OK) {
        memcpy(out->text, options->original, out->bytes = options->original_length);
        out->text[out->bytes] = '\0';
        status = ffl_rewrite(context, base ? theirs : recipe, options->folder,
                             options->label ? options->label : "recipe", out, error);
    }
    ffl_recipe_destroy(base);
    ffl_recipe_destroy(theirs);
    ffl_context_destroy(context);
    return status;
}

ffl_status ffl_print(const ffl_recipe *recipe, const ffl_print_options *options, ffl_text_out *out,
                     ffl_error *error)
{
    const char *format = options->format ? options->format : "yaml";
    bool is_c = ffl_is_word(format, "c");
    if (!is_c && !ffl_is_word(format, "yaml") && !ffl_is_word(format, "yml"))
        return TEXT_FAIL(error, FFL_ERROR_ARGUMENT,
                         "\"%s\" is not a recipe format; `format` takes yaml, c", format);
    if (options->original ? is_c : options->base != NULL)
        return TEXT_FAIL(error, FFL_ERROR_ARGUMENT, "%s",
                         is_c ? "`original` is for YAML" : "`base` needs `original`");
    TEXT_TRY(is_c                ? ffl_print_c(recipe, out, error)
             : options->original ? print_edited(recipe, options, out, error)
                                 : ffl_print_full(recipe, options->folder, out, error));
    return out->lacked_memory ? TEXT_FAIL_MEMORY(error) : FFL_OK;
}

ffl_status ffl_recipe_print(const ffl_recipe *recipe, const ffl_print_options *options, char *text,
                            size_t size, size_t *length, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_recipe_print(recipe, options, text, size, length, error));
    TEXT_NEED(length, error);
    *length = 0;
    TEXT_NEED(recipe, error);
    ffl_print_options settled = DEFAULT_OPTIONS;
    TEXT_TRY(ffl_text_take_options(&settled, sizeof settled, options, error));
    ffl_text_out out = {0};
    ffl_status status = ffl_print(recipe, &settled, &out, error);
    if (status == FFL_OK)
        *length = out.bytes;
    if (status == FFL_OK && text && size <= out.bytes)
        status =
            TEXT_FAIL(error, FFL_ERROR_LIMIT, "the text needs a `size` of %zu bytes", out.bytes + 1);
    if (status == FFL_OK && text && out.text)
        memcpy(text, out.text, out.bytes + 1);
    free(out.text);
    return status;
}
