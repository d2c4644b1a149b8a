/* Signals, turned into flags and a descriptor that the main loop can wait on. */
#ifndef TUI_SIGNALS_H
#define TUI_SIGNALS_H

#include <stdbool.h>

enum signal_event { SIGNAL_RESIZED, SIGNAL_SUSPEND, SIGNAL_CONTINUED, SIGNAL_COUNT };

/* Returns a descriptor that is readable once a signal has come, or -1. */
int signals_catch(void);

/* On a crash in any thread, `rescue` runs in the signal's handler before the program dies. It must
 * not allocate, and it is given a few seconds. */
void signals_on_crash(void (*rescue)(void));

/* Empties that descriptor. */
void signals_drain(void);

/* True once for each time that it has happened. */
bool signals_take(enum signal_event event);

/* The signal that asked the program to end, or 0. */
int signals_ending(void);

/* Stops the job, as Ctrl-Z would, and returns when it is continued. */
void signals_stop_job(void);

/* Dies of the signal that asked the program to end, if any, so that the shell learns of it. */
void signals_pass_on(void);

#endif
