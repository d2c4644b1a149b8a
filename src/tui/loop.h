/* The main loop, which joins the terminal to everything else. */
#ifndef TUI_LOOP_H
#define TUI_LOOP_H

#include "app.h"
#include "tui/terminal/terminal.h"

/* Runs until a quit, a signal or a dropped line. False if there is no memory for the screen. */
bool loop_run(struct app *app, struct terminal *terminal, int frames_a_second);

#endif
