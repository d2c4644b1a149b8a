/* What the tests of levels share. All text returned lasts until the test ends. */
#ifndef LEVEL_HELPERS_H
#define LEVEL_HELPERS_H

#include "support/check.h"
#include "support/scene.h"
#include "support/shell.h"

#include <string.h>

static inline phys2d_text text_in(const char *bytes)
{
    return (phys2d_text){bytes, strlen(bytes)};
}

/* A handler that appends "LINE:COLUMN: message\n" to the string that its context points to. */
void note_error(void *errors, const phys2d_error *error);

/* The errors of a text, or "" for a good level. */
const char *errors_in(phys2d_text text);

/* Releases a text, and returns a copy. */
const char *kept(phys2d_text text);

/* The level's present moment, which must be one that can be saved. */
const char *saved(const phys2d_level *level);

phys2d_body body_named(const phys2d_level *level, const char *name);
bool has_body(const phys2d_level *level, const char *name);
const char *selected_name(const phys2d_level *level);

/* A quantity of a subject that exists. */
double measured(const phys2d_level *level, const char *subject, const char *quantity);

/* Performs an action, and returns its errors. */
const char *act(phys2d_level *level, const char *action);

#endif
