/* How much may be sent to the terminal now.
 *
 * ssh buffers megabytes, so a write never blocks in time, and on a slow link the screen would fall
 * minutes behind the keyboard. So each parcel of output ends with a status query, and the bytes not
 * yet answered are kept to what the link carries in a round trip and a tenth of a second. Where
 * answers do not come, or come from a multiplexer that hides the link, a flat rate applies. */
#ifndef TUI_PACE_H
#define TUI_PACE_H

#include <stdbool.h>
#include <stddef.h>

enum { MOST_PARCELS = 64 };

struct parcel {
    double sent;  /* when */
    double bytes; /* its own */
    double ahead; /* bytes unanswered once it was sent, its own included */
};

struct pace {
    struct parcel parcels[MOST_PARCELS]; /* unanswered, oldest first */
    size_t count;
    double unanswered, window; /* bytes */
    double least_round_trip;   /* s */
    double heard;              /* when the last answer came */
    double credit, credited;   /* bytes left of the flat rate, and as of when */
    bool answers;              /* the terminal is known to answer */
    bool link_hidden;          /* its answers say nothing about the link */
    bool unlimited;            /* the flat rate is lifted */
};

void pace_start(struct pace *pace, bool unlimited);

bool pace_is_flat(const struct pace *pace);

/* The bytes that the next parcel may have; none unless it is above 0. */
double pace_room(struct pace *pace);

/* Notes a parcel, and returns true if a query must follow it. */
bool pace_sent(struct pace *pace, double bytes);

void pace_answered(struct pace *pace);

/* Until when answers may still come, which would land in the shell if the program left. */
double pace_quiet_time(const struct pace *pace);

#endif
