/* Saving a file by writing a temporary one and renaming it, so that a reader or a crash finds all
 * of the old text or all of the new. What fails leaves its reason in errno. */
#ifndef TUI_REPLACE_H
#define TUI_REPLACE_H

#include "tui/basics.h"

/* Replaces or creates a file, or the one that it links to, and keeps its permissions. */
bool file_save(const char *path, phys2d_text text);

/* The same, with the permissions of the file `model`. */
bool file_save_like(const char *path, phys2d_text text, const char *model);

#endif
