/* One line being typed, with the usual keys of a shell and a history. A zeroed one is empty. */
#ifndef TUI_LINE_EDITOR_H
#define TUI_LINE_EDITOR_H

#include "tui/basics.h"

enum { LINE_SIZE = PATH_SIZE, HISTORY_SIZE = 16 };

struct line_editor {
    char text[LINE_SIZE];
    size_t cursor;                         /* in bytes */
    bool touched;                          /* the text is no longer just what it began as */
    char history[HISTORY_SIZE][LINE_SIZE]; /* newest first */
    int recalled;                          /* which of those the text came from, or -1 */
};

void line_editor_begin(struct line_editor *line_editor, const char *text);

/* Keeps the text in the history, whether it was used or abandoned. */
void line_editor_end(struct line_editor *line_editor);

/* False if there is no room. */
bool line_editor_insert(struct line_editor *line_editor, uint32_t code);

/* Offsets from the cursor: one character or word back, and one character on. */
size_t line_editor_previous(const struct line_editor *line_editor);
size_t line_editor_previous_word(const struct line_editor *line_editor);
size_t line_editor_next(const struct line_editor *line_editor);

void line_editor_erase(struct line_editor *line_editor, size_t from, size_t to);

/* Brings back an older line, or with -1 a newer one. */
void line_editor_recall(struct line_editor *line_editor, int step);

#endif
