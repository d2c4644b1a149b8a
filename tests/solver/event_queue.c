/* The calendar queue of the event loop, against its order. */
#include "impacts/queue.h"
#include "support/check.h"
#include "support/random.h"

enum { COUNT = 5000 };

static size_t keep_even_stamps(const void *context, const struct p2_prediction *from, size_t count,
                               struct p2_prediction *to)
{
    (void)context;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (from[i].stamp % 2 == 0)
            to[kept++] = from[i];
    return kept;
}

/* Only a prediction for a span that is open already can be void when its turn comes. */
static bool take_next(struct p2_queue *queue, struct p2_prediction *next)
{
    do {
        while (!p2_queue_first(queue))
            if (!p2_queue_open_next(queue, keep_even_stamps, NULL))
                return false;
        *next = p2_queue_take(queue, p2_queue_first(queue));
        CHECK(next->stamp % 2 == 0 || next->stamp >= COUNT);
    } while (next->stamp % 2 == 1);
    return true;
}

static void push_after(struct p2_queue *queue, struct random *random, double now, uint32_t stamp)
{
    double time = random_below(random, 4) ? random_between(random, now, 0.5) : 0.5;
    p2_queue_push(queue, time, P2_TOUCHES, (uint32_t)random_below(random, 1000), 0, stamp);
}

TEST(predictions_leave_the_queue_in_order_of_time_and_void_or_late_ones_never_do)
{
    struct p2_queue queue = {0};
    struct random random = {1};
    p2_queue_reset(&queue, 0.5);
    uint32_t pushed = 0, popped = 0;
    while (pushed < COUNT)
        push_after(&queue, &random, 0, pushed++);
    struct p2_prediction last = {0};
    p2_queue_push(&queue, 0.5001, P2_TOUCHES, 0, 0, 0);
    for (struct p2_prediction first; take_next(&queue, &first); popped++) {
        CHECK(first.time > last.time || (first.time == last.time && first.a >= last.a));
        last = first;
        if (last.time < 0.25)
            push_after(&queue, &random, last.time, pushed++);
    }
    CHECK(!queue.failed);
    CHECK_EQUAL(2 * popped, pushed + pushed % 2);
    P2_FREE_ARRAYS(P2_QUEUE_ARRAYS, &queue);
}
