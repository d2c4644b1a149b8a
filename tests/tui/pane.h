/* A real screen: the one pane of a private tmux server, which ends with the test. The test is
 * skipped if there is no tmux. Commands run in the test's own folder, which is also their home. */
#ifndef PANE_H
#define PANE_H

#include "support/check.h"
#include "support/shell.h"

struct place {
    int column, row; /* from 0 */
};

/* Waits until a condition holds, and fails with the screen's text if it never does. */
#define AWAIT(condition)                                                                           \
    for (double since = pane_clock(); !(condition);)                                               \
    pane_keep_waiting(since, #condition, __FILE__, __LINE__)

#define SEE(words) AWAIT(pane_shows(words))
#define SEE_NO(words) AWAIT(!pane_shows(words))

double pane_clock(void);
void pane_keep_waiting(double since, const char *what, const char *file, int line);

/* Takes out of the environment what would tell the program about some other terminal. */
void forget_outer_terminal(void);

/* Runs a command of sh at 80x24, in place of any earlier one. Its status then shows as exit=N. */
void pane_run(const char *command);

/* Plays level.txt with that text, and waits for the first frame. Unless the flags say otherwise it
 * is drawn in braille, which shows in plain text and marks the selected body with an @. */
void pane_play(const char *flags, const char *level);

/* Quits, dropping any edits, and checks that the program ends well. */
void pane_quit(void);

const char *pane_tmux(const char *format, ...) LIKE_PRINTF;

/* Keys as tmux names them, between spaces: "Tab C-u e". */
void pane_press(const char *keys);
void pane_repeat(const char *key, int times);
void pane_type(const char *text);

enum { LEFT_BUTTON = 0, RIGHT_BUTTON = 2, DRAGGING = 32, WHEEL_UP = 64, RELEASING = -1 };
void pane_mouse(int button, struct place place);

void pane_resize(int columns, int rows);

/* The program's process, if pane_play started it. */
int pane_program(void);

const char *pane_text(void);
const char *pane_row(int row);
bool pane_shows(const char *words);
int pane_count(const char *words);

/* The number after "KEY=" in the status, or NAN. */
double pane_reading(const char *key);

/* Where words are, counting from 0 in reading order. No wide character may come before them. */
struct place pane_find(const char *words, int nth);

/* A file in the test's folder, or "" if there is none. */
const char *own_file(const char *name);

/* One number from the last row that the batch program prints. */
double batch_number(int column, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
