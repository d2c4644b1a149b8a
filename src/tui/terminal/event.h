/* One key, mouse report or reply from the terminal. */
#ifndef TUI_EVENT_H
#define TUI_EVENT_H

#include <stdbool.h>

#define CONTROL(letter) ((letter)&0x1f)

/* A key is a Unicode character or one of these. */
enum {
    INPUT_TAB = '\t',
    INPUT_ENTER = '\r',
    INPUT_ESCAPE = 0x1b,
    INPUT_BACKSPACE = 0x7f,
    INPUT_UNKNOWN = 0x110000, /* also any key with Alt */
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

    /* Not key presses. */
    INPUT_KEY_UP,
    INPUT_FOCUS_LOST,
    INPUT_PASTE, /* pasted text follows */
    INPUT_PASTE_END,
    INPUT_ANSWER,         /* to a status query: see flow_control.h */
    INPUT_KEYBOARD_FLAGS, /* of the kitty keyboard protocol, in `value` */
    INPUT_BACKGROUND,     /* as a phys2d_backdrop, in `value` */
    INPUT_TERMINAL_NAME,  /* in `text` */

    /* The mouse. */
    INPUT_PRESS,
    INPUT_DRAG,
    INPUT_RELEASE,
    INPUT_RIGHT_CLICK,
    INPUT_WHEEL_UP,
    INPUT_WHEEL_DOWN
};

enum { EVENT_TEXT_SIZE = 256 };

struct event {
    int key;
    int key_code;    /* pairs a press with its INPUT_KEY_UP; 0 if no release will be reported */
    int count;       /* how many presses the event stands for */
    int column, row; /* of the mouse, from 0 */
    int value;
    char text[EVENT_TEXT_SIZE]; /* for a key, any further characters that it typed */
    bool pasted;
    bool is_outdated; /* a drag that came together with a later one */
};

#endif
