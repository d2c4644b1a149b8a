/* Unsaved edits outlive a dropped line or a crash: as FILE.recovered beside the level, or if that
 * folder cannot be written, in the present one, the home folder or the temporary one. */
#ifndef TUI_RECOVERY_H
#define TUI_RECOVERY_H

#include "tui/basics.h"

#define RECOVERY_SUFFIX ".recovered"

/* Never replaces an earlier one. What was being typed, if anything, is added as a comment.
 * It does not allocate, so the handler of a crash may call it. */
bool recovery_write(const char *level_path, phys2d_text text, const char *typing,
                    char path[PATH_SIZE]);

/* Finds the latest that was written for a level, unless that is the level's own file. */
bool recovery_find(const char *level_path, char path[PATH_SIZE]);

#endif
