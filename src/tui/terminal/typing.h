/* One line being typed, with the usual keys of a shell and a history. A zeroed one is empty. */
#ifndef TUI_TYPING_H
#define TUI_TYPING_H

#include "tui/basics.h"

enum { LINE_SIZE = PATH_SIZE, HISTORY_SIZE = 16 };

struct typing {
    char text[LINE_SIZE];
    size_t cursor;                         /* in bytes */
    bool touched;                          /* the text is no longer just what it began as */
    char history[HISTORY_SIZE][LINE_SIZE]; /* newest first */
    int recalled;                          /* which of those the text came from, or -1 */
};

void typing_begin(struct typing *typing, const char *text);

/* Keeps the text in the history, whether it was used or abandoned. */
void typing_end(struct typing *typing);

/* False if there is no room. */
bool typing_insert(struct typing *typing, uint32_t code);

/* Offsets from the cursor: one character or word back, and one character on. */
size_t typing_previous(const struct typing *typing);
size_t typing_previous_word(const struct typing *typing);
size_t typing_next(const struct typing *typing);

void typing_erase(struct typing *typing, size_t from, size_t to);

/* Brings back an older line, or with -1 a newer one. */
void typing_recall(struct typing *typing, int step);

#endif
