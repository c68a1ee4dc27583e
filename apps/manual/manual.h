/* What is made from the table of options for people and shells. */
#ifndef FFL_MANUAL_MANUAL_H
#define FFL_MANUAL_MANUAL_H

#include "request/options.h"

void write_man_page(FILE *out);
void write_bash_completion(FILE *out);
void write_zsh_completion(FILE *out);
void write_fish_completion(FILE *out);

#endif
