/* One pass of rewrite.c over a recipe's text, and the edits that it can make. */
#ifndef FFL_TEXT_PASS_H
#define FFL_TEXT_PASS_H

#include "text/references.h"

enum { TEXT_MAX_ADDITIONS = 32 }; /* to one mapping in one pass */

/* A node of the text and the one that it is to become, which is FFL_NO_NODE for a section's defaults.
 */
typedef struct text_pair {
    ffl_node had, wanted;
    text_entry place;
} text_pair;

typedef struct text_pass {
    text_builder read;
    text_layout layout;
    const ffl_recipe *wanted;
    const char *folder;
    const text_value **mappings; /* for each node of the text */
    bool *is_paired;             /* likewise */
    ffl_node *partners;          /* for each wanted node: the text's, IN_THE_MAKING or 0 */
    text_pair *pairs;
    size_t pair_count;
    text_new additions[TEXT_MAX_ADDITIONS]; /* to the node in hand */
    size_t addition_count;
    bool is_over; /* an edit was made that no other may join */
    bool differs;
} text_pass;

/* An edit that moves text, or rests on all that refers to a place, has a pass to itself. */
bool ffl_pass_take(text_pass *p);

/* `key` is NULL if the mapping has no such key of its own. */
text_entry ffl_pass_entry_of(const text_pass *p, ffl_node node, const char *key);
bool ffl_pass_holds_node(text_entry entry);

text_new ffl_pass_new_value(const ffl_value *wanted);
void ffl_pass_set(text_pass *p, ffl_node node, text_new value);
void ffl_pass_remove_key(text_pass *p, ffl_node node, const char *key);
void ffl_pass_add_pair(text_pass *p, text_pair made);

/* In rewrite.c. */
void ffl_pass_compare_param(text_pass *p, text_pair node, const ffl_param_info *param);

/* In rewrite_features.c. The first is false without memory. */
bool ffl_pass_compare_feature_lists(text_pass *p);
void ffl_pass_compare_feature(text_pass *p, text_pair node);

#endif
