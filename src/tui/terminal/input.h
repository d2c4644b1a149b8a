/* The queue of bytes from the terminal, and the time-outs that tell a key from the start of a
 * longer sequence. */
#ifndef TUI_INPUT_H
#define TUI_INPUT_H

#include "event.h"

#include <stddef.h>

struct input {
    char bytes[4096];
    size_t start, end;
    double arrived;       /* when the last bytes did */
    double waiting_since; /* when the first byte in the queue did */
    double quiet;         /* when it was last known that no more had */
    double escape_delay;  /* s that a lone Esc waits to become a sequence */
    bool escape_is_key;   /* the first byte is an ESC that came well before the second */
    bool pasting;
    char last_byte; /* the one that the last event began with */
};

void input_start(struct input *input);

/* Takes what a descriptor that polled as readable holds. False once the terminal is gone. */
bool input_read(struct input *input, int descriptor);

/* The next whole event, if there is one. */
bool input_next(struct input *input, struct event *event);

/* The key of the next event, which stays in the queue; 0 if there is none. */
int input_peek(const struct input *input);

/* When the bytes that wait will be given up on, or INFINITY. */
double input_deadline(const struct input *input);

#endif
