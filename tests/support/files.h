/* Files for tests, in a folder of their own. The helpers fail the running test rather than return an
 * error. */
#ifndef TESTS_SUPPORT_FILES_H
#define TESTS_SUPPORT_FILES_H

#include "support/support.h"

/* A group's set-up and tear-down: make an empty temporary folder and go there; go back and remove it.
 */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

void save_file(const char *path, const void *bytes, size_t count);

/* Followed by a zero that `count` leaves out. Free it with free. */
char *load_file(const char *path, size_t *count);

/* Removes a file, or a folder and all in it, if it is there. */
void remove_tree(const char *path);

/* Of the names and contents of the files under a folder, hidden ones too; 0 if there are none. */
uint64_t hash_tree(const char *folder);

#endif
