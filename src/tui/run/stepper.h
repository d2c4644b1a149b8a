/* Keeps a long tick from holding up the keys. A tick cannot be interrupted, so work that steps a
 * level runs as a coroutine on a thread of its own, while the main thread waits. If a tick outlasts
 * the wait, the main thread goes on, and the work is suspended where that tick ends. So the two
 * threads overlap only inside phys2d_level_step, and share nothing but the level being stepped. */
#ifndef TUI_STEPPER_H
#define TUI_STEPPER_H

#include "tui/basics.h"

typedef void stepper_work(void *context);

/* A zeroed one is idle. */
struct stepper {
    struct job *job; /* the work that is running or suspended */
};

/* Resumes the suspended work if there is any, and otherwise starts this. Returns false if it is
 * still in a tick after `timeout` seconds; the level must then be left alone. */
bool stepper_run(struct stepper *stepper, stepper_work *work, void *context, double timeout);

/* How the work steps a level. It may never return, so the work must own nothing else meanwhile. */
phys2d_status stepper_step(struct stepper *stepper, phys2d_level *level);

/* Gives up the suspended work. Its thread destroys the level once the tick is over. */
void stepper_abandon(struct stepper *stepper);

#endif
