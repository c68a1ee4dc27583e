/* Recipes as text. `out` starts as {0}; free its text even after a failure. */
#ifndef FFL_TEXT_PRINT_H
#define FFL_TEXT_PRINT_H

#include "shared/text_out.h"
#include "text/report.h"

/* What ffl_recipe_print gives. The thread must be in the default floating-point mode. */
ffl_status ffl_print(const ffl_recipe *recipe, const ffl_print_options *options, ffl_text_out *out,
                     ffl_error *error);

/* ---- The parts of ffl_print. `folder` may be NULL, and so may `error` for the first two. */

ffl_status ffl_print_full(const ffl_recipe *recipe, const char *folder, ffl_text_out *out,
                          ffl_error *error);
ffl_status ffl_print_c(const ffl_recipe *recipe, ffl_text_out *out, ffl_error *error);

/* Edits the YAML in `text` until it means `recipe`. `label` names it in messages. */
ffl_status ffl_rewrite(ffl_context *context, const ffl_recipe *recipe, const char *folder,
                       const char *label, ffl_text_out *text, ffl_error *error);

/* Makes in `theirs` the changes that lead from `base` to `ours`. Where both changed, ours hold. */
ffl_status ffl_merge(const ffl_recipe *base, const ffl_recipe *ours, ffl_recipe *theirs,
                     ffl_error *error);

/* As YAML, in quotes if it needs them. */
void ffl_print_scalar(ffl_text_out *out, const char *text);

#endif
