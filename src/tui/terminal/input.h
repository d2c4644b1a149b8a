/* From the terminal's bytes to keys, mouse reports and answers.
 * Curses is not asked: it knows only one spelling of each arrow, and cannot read drags. */
#ifndef TUI_INPUT_H
#define TUI_INPUT_H

#include <stdbool.h>
#include <stddef.h>

#define CONTROL(letter) ((letter)&0x1f)

/* A key is a Unicode character or one of these. */
enum {
    INPUT_TAB = '\t',
    INPUT_ENTER = '\r',
    INPUT_ESCAPE = 0x1b,
    INPUT_BACKSPACE = 0x7f,
    INPUT_UNKNOWN = 0x110000,
    INPUT_UP,
    INPUT_DOWN,
    INPUT_RIGHT,
    INPUT_LEFT,
    INPUT_SHIFT_UP,
    INPUT_SHIFT_DOWN,
    INPUT_SHIFT_RIGHT,
    INPUT_SHIFT_LEFT,
    INPUT_SHIFT_TAB,
    INPUT_HOME,
    INPUT_END,
    INPUT_DELETE,
    INPUT_PAGE_UP,
    INPUT_PAGE_DOWN,
    INPUT_PASTE, /* pasted text follows */
    INPUT_PASTE_END,
    INPUT_ANSWER, /* to a status query: see flow_control.h */
    INPUT_PRESS,  /* from here on, the mouse */
    INPUT_DRAG,
    INPUT_RELEASE,
    INPUT_RIGHT_CLICK,
    INPUT_WHEEL_UP,
    INPUT_WHEEL_DOWN
};

struct event {
    int key;
    int column, row; /* of the mouse, from 0 */
    bool pasted;
};

struct input {
    char bytes[4096];
    size_t start, end;
    double arrived;      /* when the last bytes did */
    double quiet;        /* when it was last known that no more had */
    double escape_delay; /* s that a lone Esc waits to become a sequence */
    bool pasting;
};

void input_start(struct input *input);

/* Takes what a descriptor that polled as readable holds. False once the terminal is gone. */
bool input_read(struct input *input, int descriptor);

/* The next whole event, if there is one. Of drags that came together, only the last counts. */
bool input_next(struct input *input, struct event *event);

/* When the bytes that wait will be given up on, or INFINITY. */
double input_deadline(const struct input *input);

#endif
