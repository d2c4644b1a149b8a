/* What the library had against a level or an action, kept so that it can be shown. */
#ifndef TUI_PROBLEM_H
#define TUI_PROBLEM_H

#include "tui/basics.h"

struct problem {
    size_t count;
    size_t lines[PHYS2D_MAX_ERRORS];
    size_t column;              /* of the first error */
    char message[MESSAGE_SIZE]; /* likewise; with no errors, it says that memory ran out */
};

void problem_clear(struct problem *problem);

/* A phys2d_error_handler whose context is a cleared problem. */
void problem_record(void *context, const phys2d_error *error);

/* Adds the first faulty statement to the message, unless a change of the text touched it. Whoever
 * made the change is not looking at that line. */
void problem_quote(struct problem *problem, phys2d_text before, phys2d_text after);

/* "FILE:LINE:COLUMN: message", as the batch program says it, but without the file's folder. */
void problem_describe(const struct problem *problem, const char *path, char text[MESSAGE_SIZE]);

#endif
