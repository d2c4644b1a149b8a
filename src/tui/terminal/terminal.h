/* The terminal: taking it, talking with it, and restoring it. */
#ifndef TUI_TERMINAL_H
#define TUI_TERMINAL_H

#include "display.h"
#include "flow_control.h"
#include "input.h"
#include "multiplexer.h"

struct terminal {
    struct input input;
    struct flow flow;
    struct multiplexer multiplexer;
    struct display display;
    int columns, rows;
    int signals; /* a descriptor */
    bool gone;   /* the line has dropped */

    /* What it has reported about itself. */
    char name[EVENT_TEXT_SIZE];
    bool reports_releases;
};

/* Keys are read from /dev/tty if standard input held the level. Returns NULL, or why it cannot. */
const char *terminal_open(struct terminal *terminal, bool input_was_level, bool unlimited);
void terminal_close(struct terminal *terminal);

/* Restores the terminal at once. It is for the handler of a crash. */
void terminal_abandon(void);

/* Learns the window's size and blanks it. False if memory runs out. */
bool terminal_reset(struct terminal *terminal);

/* Restores the terminal and stops the job. Call terminal_resume after it. */
void terminal_suspend(struct terminal *terminal);
void terminal_resume(struct terminal *terminal);

/* Sleeps until there is input or a signal, or until a time. */
void terminal_wait(struct terminal *terminal, double until);

/* The next key or mouse report, if there is one. */
bool terminal_event(struct terminal *terminal, struct event *event);

/* Adds to an event's count the further presses of its key that come next in the queue. */
void terminal_merge_repeats(struct terminal *terminal, struct event *event);

/* Sends as much of a page as the link has room for. True if the screen now shows all of it. */
bool terminal_show(struct terminal *terminal, const struct page *page);

#endif
