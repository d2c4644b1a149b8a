/* The calendar queue of the event loop, against its order. */
#include "impacts/queue.h"
#include "support/check.h"
#include "support/random.h"

enum { COUNT = 5000 };

static bool has_even_stamp(const void *context, const struct p2_prediction *prediction, bool early)
{
    (void)context, (void)early;
    return prediction->stamp % 2 == 0;
}

static void push_after(struct p2_queue *queue, struct random *random, double now, uint32_t stamp)
{
    double time = random_below(random, 4) ? random_between(random, now, 0.5) : 0.5;
    p2_queue_push(queue, time, P2_TOUCHES, (uint32_t)random_below(random, 1000), 0, stamp);
}

TEST(predictions_leave_the_queue_in_order_of_time_and_void_ones_never_do)
{
    struct p2_queue queue = {0};
    struct random random = {1};
    p2_queue_reset(&queue, 0.5);
    uint32_t pushed = 0, popped = 0;
    while (pushed < COUNT)
        push_after(&queue, &random, 0, pushed++);
    struct p2_prediction last = {0};
    for (const struct p2_prediction *first; (first = p2_queue_first(&queue, has_even_stamp, NULL));
         popped++) {
        CHECK(first->stamp % 2 == 0);
        CHECK(first->time > last.time || (first->time == last.time && first->a >= last.a));
        last = *first;
        p2_queue_pop(&queue);
        if (last.time < 0.25)
            push_after(&queue, &random, last.time, pushed++);
    }
    CHECK(!queue.failed);
    CHECK_EQUAL(2 * popped, pushed + pushed % 2);
    P2_FREE_ARRAYS(P2_QUEUE_ARRAYS, &queue);
}
