/* How much may be sent to the terminal now.
 *
 * ssh buffers megabytes, so a write never blocks in time, and on a slow link the screen would fall
 * minutes behind the keyboard. So each packet of output ends with a status query, and the bytes not
 * yet answered are kept to what the link carries in a round trip and a tenth of a second. Where
 * answers do not come, or come from a multiplexer that hides the link, a fixed rate applies. */
#ifndef TUI_FLOW_CONTROL_H
#define TUI_FLOW_CONTROL_H

#include <stdbool.h>
#include <stddef.h>

enum { MAX_PACKETS = 64 };

struct packet {
    double sent;  /* when */
    double bytes; /* its own */
    double ahead; /* bytes unanswered once it was sent, its own included */
};

struct flow {
    struct packet packets[MAX_PACKETS]; /* unanswered, oldest first */
    size_t count;
    double unanswered, window; /* bytes */
    double min_round_trip;     /* s */
    double heard;              /* when the last answer came */
    double credit, credited;   /* bytes left of the fixed rate, and as of when */
    bool answers;              /* the terminal is known to answer */
    bool link_hidden;          /* its answers say nothing about the link */
    bool unlimited;            /* the fixed rate is lifted */
};

void flow_start(struct flow *flow, bool unlimited);

bool flow_is_fixed_rate(const struct flow *flow);

/* The bytes that the next packet may have; none unless it is above 0. */
double flow_room(struct flow *flow);

/* Notes a packet, and returns true if a query must follow it. */
bool flow_sent(struct flow *flow, double bytes);

void flow_answered(struct flow *flow);

/* Until when answers may still come, which would land in the shell if the program left. */
double flow_drain_deadline(const struct flow *flow);

#endif
