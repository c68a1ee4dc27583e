/* Characters that word processors and web pages put in place of plain ones. In a message they look
 * right, so they must be named. */
#ifndef FFL_TEXT_LOOKALIKES_H
#define FFL_TEXT_LOOKALIKES_H

#include "text/report.h"

/* If the text, which is UTF-8 or marked as UTF-16, has one outside its comments, says so at the end of
 * the error's message. */
void ffl_text_mention_lookalike(const char *text, size_t length, ffl_error *error);

#endif
