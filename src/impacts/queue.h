/* The queue of a tick's events: a calendar of short spans of time, of which only the present one is
 * kept in a heap. Most predictions are void before their span comes, and never reach the heap. */
#ifndef P2_QUEUE_H
#define P2_QUEUE_H

#include "base/array.h"

/* At one time, events are taken in this order. */
enum p2_prediction_kind {
    P2_REACHES_SINK, /* a is a ball */
    P2_EARLIEST,     /* a is a caged ball, which meets the ball b, or else leaves its bound */
    P2_TOUCHES,      /* a and b are shapes, the lesser first */
    P2_PENETRATES,   /* the same, and they have sunk as far as they may */
    P2_INTERVAL,     /* a is a pace, whose group the solver must advance */
    P2_EXPIRES       /* a is a body, whose path or bound has run out */
};

struct p2_prediction {
    double time;
    uint32_t a, b;
    uint32_t stamp; /* the sum of its bodies' changes when it was made */
    uint32_t kind;
};

enum { P2_BUCKET = 10 };

/* One more than the index of a bucket, or 0 for none, and how many predictions it holds. */
struct p2_bucket_link {
    uint32_t number, count;
};

/* Some of the predictions of one span. It fills four cache lines. */
struct p2_bucket {
    _Alignas(P2_CACHE_LINE) struct p2_bucket_link next;
    struct p2_prediction predictions[P2_BUCKET];
};

/* clang-format off */
#define P2_QUEUE_ARRAYS(X) \
    X(P2_ARRAY(struct p2_bucket_link), firsts) /* by span */ \
    X(P2_ARRAY(struct p2_prediction), heap) \
    X(P2_ARRAY(struct p2_bucket), buckets)
/* clang-format on */

struct p2_queue {
    double spans_per_second;
    uint32_t span;   /* the present one */
    size_t pushes;   /* in this tick, from which the next takes its number of spans */
    uint32_t unused; /* the number of the first bucket that is free */
    bool failed;     /* out of memory */
    P2_DECLARE_ARRAYS(P2_QUEUE_ARRAYS)
};

/* Whether a prediction still holds. `early` means that its span has just been opened, so that it
 * will be tested again before it is due. */
typedef bool p2_prediction_test(const void *context, const struct p2_prediction *prediction,
                                bool early);

void p2_queue_reset(struct p2_queue *queue, double dt);
void p2_queue_push(struct p2_queue *queue, double time, enum p2_prediction_kind kind, uint32_t a,
                   uint32_t b, uint32_t stamp);

/* The earliest prediction that still holds, or NULL. Ties go by kind, a and b. */
const struct p2_prediction *p2_queue_first(struct p2_queue *queue, p2_prediction_test *holds,
                                           const void *context);

/* Removes the one that p2_queue_first returned. */
void p2_queue_pop(struct p2_queue *queue);

#endif
