/* The program on a bare pseudo-terminal, where every byte can be counted, behind a link that may be
 * slow and, like ssh, buffers without limit. The far end answers status queries as they arrive. */
#ifndef WIRE_H
#define WIRE_H

#include <stdbool.h>
#include <stddef.h>

struct wire {
    /* Set these before wire_open. */
    int columns, rows;       /* 0 for 80x24 */
    double bytes_a_second;   /* 0 for no limit */
    bool silent;             /* the far end never answers */
    bool sends_no_signals;   /* the terminal is not the program's controlling one */
    bool ignores_hang_up;    /* the program starts so, as under nohup */
    bool has_no_size;        /* as a serial line has none */
    const char *replies;     /* to the queries about the terminal itself */
    const char *environment; /* as "NAME=value", before a command of sh */

    int descriptor, process, status;
    bool ended;
    char *bytes;
    size_t sent;     /* by the program */
    size_t arrived;  /* of those, at the far end */
    size_t answered; /* of those, how many have been searched for queries */
    size_t queries;
    double carried; /* when the link last moved */
};

/* Plays level.txt with that text, until the first frame has arrived. */
void wire_open(struct wire *wire, const char *flags, const char *level);

void wire_send(struct wire *wire, const char *keys);

/* Carries bytes for a moment. Returns the wire, so that a condition can begin with it. */
struct wire *wire_carry(struct wire *wire);
void wire_carry_for(struct wire *wire, double seconds);

/* Waits for words to arrive at or after an offset, and returns theirs. */
size_t wire_await(struct wire *wire, size_t from, const char *words);

bool wire_has_ended(struct wire *wire);
void wire_hang_up(struct wire *wire);
void wire_resize(struct wire *wire, int columns, int rows);

#endif
