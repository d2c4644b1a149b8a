/* Whether tmux or screen stands between the program and an ssh link. A multiplexer answers status
 * queries by itself, so its answers say nothing about the link.
 *
 * A pane keeps the environment that it began with, but tmux updates its session's at each attach.
 * So tmux is asked, in the background, and asked again from time to time. */
#ifndef TUI_MULTIPLEXER_H
#define TUI_MULTIPLEXER_H

#include <stdbool.h>
#include <stdio.h>

struct multiplexer {
    bool is_remote;
    FILE *query; /* the output of the tmux command that is running, if one is */
    double next_query;
};

/* Starts from what the environment says. */
void multiplexer_start(struct multiplexer *multiplexer);

/* Never waits. Call it while much is being sent. */
void multiplexer_update(struct multiplexer *multiplexer);

#endif
