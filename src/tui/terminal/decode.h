/* From the terminal's bytes to one event: UTF-8, the sequences of xterm, rxvt and the Linux
 * console, and the kitty keyboard protocol. Terminfo is not asked, because it knows only one
 * spelling of each arrow, and nothing of drags or key releases. */
#ifndef TUI_DECODE_H
#define TUI_DECODE_H

#include "event.h"

#include <stddef.h>

enum { INCOMPLETE = 0 };

/* Returns how many bytes the first event takes, or INCOMPLETE. */
size_t decode_event(const char *bytes, size_t size, struct event *event);

/* For incomplete bytes: true if they may be no more than Alt with ], P or _ and other keys after
 * it, and not yet the recognisable start of a terminal's reply. */
bool decode_may_be_alt(const char *bytes, size_t size);

#endif
