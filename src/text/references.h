/* Keeps a recipe's aliases and names whole while what they refer to is changed or taken out. */
#ifndef FFL_TEXT_REFERENCES_H
#define FFL_TEXT_REFERENCES_H

#include "text/builder.h"
#include "text/layout.h"

/* Whether any alias names a value within the span. */
bool ffl_is_aliased(const text_tree *tree, text_span span);

/* Puts a copy in the place of each such alias. */
void ffl_detach_aliases(text_layout *layout, const text_builder *read, text_span span);

/* The same before the span is taken out, but for `kept` within it. Inputs that name a node in it are
 * set to 0, and a copy of a node leaves out the nodes that feed it: later edits must make those good.
 * `mappings` has each node's. */
void ffl_detach_references(text_layout *layout, const text_builder *read,
                           const text_value *const *mappings, text_span span, text_span kept);

/* Changes a node's name wherever it is given or used. */
void ffl_rename_references(text_layout *layout, const text_builder *read, const char *from,
                           const char *to);

#endif
