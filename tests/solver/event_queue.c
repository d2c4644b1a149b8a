/* The event queue, against a search of every prediction. */
#include "impacts/event_queue.h"
#include "support/check.h"
#include "support/random.h"

#include <math.h>

enum { FIRST = 400, TOTAL = 800 };

/* Random times, times that tie, and times that all fall in one bucket of the first sort. */
static double time_after(struct random *random, int style, double now)
{
    double time = random_between(random, now, 1);
    return style == 0 ? time : style == 1 ? ceil(time * 8) / 8 : now + (time - now) * 1e-6;
}

static void check_queue(struct p2_queue *queue, struct random *random, int style)
{
    double times[TOTAL]; /* by prediction.a; INFINITY once taken */
    p2_predictions lists[2] = {{0}};
    uint32_t added = 0;
    for (; added < FIRST; added++) {
        times[added] = time_after(random, style, 0);
        CHECK(P2_PUSH(lists[added % 2], (struct p2_prediction){.time = times[added], .a = added}));
    }
    CHECK(p2_queue_start(queue, (const p2_predictions *const[]){&lists[0], &lists[1]}, 2, 1));
    struct p2_prediction next;
    for (uint32_t taken = 0; taken < added; taken++) {
        double now = INFINITY;
        for (uint32_t i = 0; i < added; i++)
            now = fmin(now, times[i]);
        CHECK(!p2_queue_take(queue, nextafter(now, -1), &next));
        CHECK(p2_queue_take(queue, now, &next));
        CHECK(next.a < added && next.time == now && times[next.a] == now);
        times[next.a] = INFINITY;
        for (size_t more = random_below(random, 3); more > 0 && added < TOTAL; more--, added++) {
            times[added] = time_after(random, style, now);
            CHECK(p2_queue_add(queue, (struct p2_prediction){.time = times[added], .a = added}));
        }
    }
    CHECK(!p2_queue_take(queue, INFINITY, &next));
    P2_FREE(lists[0]);
    P2_FREE(lists[1]);
}

TEST(the_event_queue_gives_each_prediction_once_in_order_of_time)
{
    struct random random = {1};
    struct p2_queue queue = {0};
    for (int round = 0; round < 12; round++)
        check_queue(&queue, &random, round % 3);
    p2_queue_free(&queue);
}
