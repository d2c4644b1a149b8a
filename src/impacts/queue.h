/* The queue of a tick's events: a calendar of short spans of time, each sorted when it is opened.
 * Many predictions are void by then, and are never sorted. Those made for a span that is open
 * already go into a heap. */
#ifndef P2_QUEUE_H
#define P2_QUEUE_H

#include "base/simd.h"

/* At one time, events are taken in this order. */
enum p2_prediction_kind {
    P2_REACHES_SINK,  /* a is a ball */
    P2_EARLIEST,      /* a is a caged ball, which meets the ball b, or leaves its cage if b is a */
    P2_TOUCHES,       /* a and b are shapes, the lesser first */
    P2_PENETRATES,    /* the same, and they have sunk as far as they may */
    P2_REACHES_LIMIT, /* a and b are the fields of a p2_limit */
    P2_INTERVAL,      /* a is a pace, whose group the solver must advance */
    P2_EXPIRES        /* a is a body, whose path or bound has run out */
};

struct p2_prediction {
    double time;
    uint32_t a, b;
    uint32_t stamp; /* the sum of its bodies' changes when it was made */
    uint32_t kind;
};

enum { P2_BUCKET = 21, P2_MAX_UNFILED = 128 };

/* One more than the index of a bucket, or 0 for none, and how many more predictions it can hold. */
struct p2_bucket_link {
    uint32_t number, room;
};

/* Some of the predictions of one span, stored from the back. It fills eight cache lines. */
struct p2_bucket {
    _Alignas(P2_CACHE_LINE) struct p2_bucket_link next;
    struct p2_prediction predictions[P2_BUCKET];
};

/* clang-format off */
#define P2_QUEUE_ARRAYS(X) \
    X(P2_ARRAY(struct p2_bucket_link), firsts) /* by span */ \
    X(P2_ARRAY(struct p2_bucket), buckets) \
    X(P2_ARRAY(struct p2_prediction), unsorted) \
    X(P2_ARRAY(struct p2_prediction), sorted) /* the open span's, the earliest last */ \
    X(P2_ARRAY(struct p2_prediction), heap)
/* clang-format on */

struct p2_queue {
    double dt, spans_per_second;
    double opened;   /* how many spans */
    size_t pushes;   /* in this tick, from which the next takes its number of spans */
    uint32_t unused; /* the number of the first bucket that is free */
    bool failed;     /* out of memory */
    size_t unfiled_count;
    struct p2_prediction unfiled[P2_MAX_UNFILED];
    P2_DECLARE_ARRAYS(P2_QUEUE_ARRAYS)
};

/* Copies those of some predictions that still hold, and counts them. */
typedef size_t p2_sieve(const void *context, const struct p2_prediction *from, size_t count,
                        struct p2_prediction *to);

void p2_queue_reset(struct p2_queue *queue, double dt);

/* Puts the unfiled predictions in their places. */
void p2_queue_file(struct p2_queue *queue);

/* A prediction past the end of the tick is dropped. The rest are filed in batches, so that the
 * processor need not wait for a time that is still being computed. */
P2_INLINE void p2_queue_push(struct p2_queue *queue, double time, enum p2_prediction_kind kind,
                             uint32_t a, uint32_t b, uint32_t stamp)
{
    size_t count = queue->unfiled_count;
    queue->unfiled[count] = (struct p2_prediction){time, a, b, stamp, kind};
    queue->unfiled_count = count + (time <= queue->dt);
    if (count + 1 == P2_MAX_UNFILED || time * queue->spans_per_second < queue->opened)
        p2_queue_file(queue);
}

/* Call this when the open span is used up. False if it was the last. */
bool p2_queue_open_next(struct p2_queue *queue, p2_sieve *sieve, const void *context);

P2_INLINE bool p2_is_earlier(const void *first, const void *second)
{
    const struct p2_prediction *a = first, *b = second;
    if (a->time != b->time)
        return a->time < b->time;
    if (a->kind != b->kind)
        return a->kind < b->kind;
    return a->a != b->a ? a->a < b->a : a->b < b->b;
}

/* The earliest prediction of the open span, or NULL. */
P2_INLINE const struct p2_prediction *p2_queue_first(const struct p2_queue *queue)
{
    if (queue->sorted.count == 0)
        return queue->heap.count > 0 ? queue->heap.at : NULL;
    const struct p2_prediction *first = &queue->sorted.at[queue->sorted.count - 1];
    return queue->heap.count > 0 && p2_is_earlier(queue->heap.at, first) ? queue->heap.at : first;
}

void p2_queue_pop_heap(struct p2_queue *queue);

/* Removes the one that p2_queue_first returned, and returns it. */
P2_INLINE struct p2_prediction p2_queue_take(struct p2_queue *queue,
                                             const struct p2_prediction *first)
{
    struct p2_prediction taken = *first;
    if (first == queue->heap.at)
        p2_queue_pop_heap(queue);
    else
        queue->sorted.count--;
    return taken;
}

#endif
