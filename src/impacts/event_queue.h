/* The event loop's predictions, earliest first.
 * Most are known at the start, and wait in a sorted list, where their balls can be fetched ahead.
 * The rest go to a heap. */
#ifndef P2_EVENT_QUEUE_H
#define P2_EVENT_QUEUE_H

#include "base/array.h"

struct p2_prediction {
    double time;
    uint32_t a, b;
    uint32_t a_stamp, b_stamp;
};

typedef P2_ARRAY(struct p2_prediction) p2_predictions;

struct p2_queue {
    p2_predictions heap, waiting;
    size_t next; /* of those that wait */
    p2_indices starts;
};

/* Starts over with the predictions of some lists, none later than `dt`. Here and below, false means
 * out of memory. */
bool p2_queue_start(struct p2_queue *queue, const p2_predictions *const *lists, size_t count,
                    double dt);
bool p2_queue_add(struct p2_queue *queue, struct p2_prediction prediction);

/* Takes the earliest, unless there is none by that time. */
bool p2_queue_take(struct p2_queue *queue, double latest, struct p2_prediction *prediction);

void p2_queue_free(struct p2_queue *queue);

#endif
