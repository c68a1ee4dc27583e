/* Replaces spans of a text, and keeps its encoding and line ends. */
#ifndef FFL_TEXT_SPLICE_H
#define FFL_TEXT_SPLICE_H

#include "shared/text_out.h"
#include "text/letters.h"
#include "text/yaml_tree.h"

typedef struct text_splicer {
    text_letters letters;
    ffl_text_out words; /* the new text of one edit after another, with "\n" for a line end */
    struct text_edit *edits;
    size_t count;
} text_splicer;

/* What is added to `words` from now on takes the place of the span. An edit that overlaps one further
 * up the text, or an earlier one that starts with it, is left out. */
void ffl_splice_replace(text_splicer *splicer, size_t start, size_t end);

/* The same with nothing taken out. Of several at one place, the deepest comes first. */
void ffl_splice_insert(text_splicer *splicer, size_t at, size_t depth);

/* Adds `text` to `words` as a YAML scalar, in `quote` if that is not 0 and the text allows it. */
void ffl_splice_scalar(text_splicer *splicer, const char *text, char quote);

/* Replaces `text`, which the letters were found in, with the edited one. False without memory. */
bool ffl_splice_apply(text_splicer *splicer, ffl_text_out *text);

void ffl_splicer_free(text_splicer *splicer);

#endif
