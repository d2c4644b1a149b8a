#include "impacts/queue.h"
#include "base/heap.h"

enum { MAX_ENTRIES = 1 << 28, MIN_SPANS = 64, MAX_SPANS = 1 << 16, PUSHES_PER_SPAN = 8 };

static inline bool is_earlier(const void *first, const void *second)
{
    const struct p2_prediction *a = first, *b = second;
    if (a->time != b->time)
        return a->time < b->time;
    if (a->kind != b->kind)
        return a->kind < b->kind;
    return a->a != b->a ? a->a < b->a : a->b < b->b;
}

void p2_queue_reset(struct p2_queue *queue, double dt)
{
    size_t spans = MIN_SPANS + queue->pushes / PUSHES_PER_SPAN;
    queue->failed = !P2_RESIZE(queue->firsts, spans < MAX_SPANS ? spans : MAX_SPANS);
    queue->spans_per_second = queue->failed ? 0 : (double)(queue->firsts.count - 1) / dt;
    queue->span = queue->unused = 0;
    queue->heap.count = queue->later.count = queue->pushes = 0;
    P2_ZERO(queue->firsts);
}

void p2_queue_push(struct p2_queue *queue, struct p2_prediction prediction)
{
    uint32_t span = (uint32_t)(prediction.time * queue->spans_per_second), entry = queue->unused;
    P2_ASSERT(queue->failed || span < queue->firsts.count);
    queue->pushes++;
    if (span <= queue->span) {
        queue->failed |= !P2_HEAP_PUSH(queue->heap, prediction, is_earlier);
        return;
    }
    if (entry != 0) {
        queue->unused = queue->later.at[entry - 1].next;
    } else if (queue->later.count < MAX_ENTRIES &&
               P2_RESERVE(queue->later, queue->later.count + 1)) {
        entry = (uint32_t)++queue->later.count;
    } else {
        queue->failed = true;
        return;
    }
    prediction.next = queue->firsts.at[span] & (2 * MAX_ENTRIES - 1);
    queue->later.at[entry - 1] = prediction;
    queue->firsts.at[span] = entry;
}

static void open_next_span(struct p2_queue *queue, p2_prediction_test *holds, const void *context)
{
    if (++queue->span + 1 < queue->firsts.count && queue->firsts.at[queue->span + 1] != 0)
        __builtin_prefetch(&queue->later.at[queue->firsts.at[queue->span + 1] - 1]);
    for (uint32_t entry = queue->firsts.at[queue->span]; entry != 0;) {
        struct p2_prediction *stored = &queue->later.at[entry - 1], prediction = *stored;
        if (holds(context, &prediction, true))
            queue->failed |= !P2_HEAP_PUSH(queue->heap, prediction, is_earlier);
        stored->next = queue->unused & (2 * MAX_ENTRIES - 1);
        queue->unused = entry;
        entry = prediction.next;
    }
}

const struct p2_prediction *p2_queue_first(struct p2_queue *queue, p2_prediction_test *holds,
                                           const void *context)
{
    for (;;) {
        while (queue->heap.count == 0 && queue->span + 1 < queue->firsts.count &&
               queue->later.count > 0)
            open_next_span(queue, holds, context);
        if (queue->heap.count == 0)
            return NULL;
        if (holds(context, queue->heap.at, false))
            return queue->heap.at;
        p2_queue_pop(queue);
    }
}

void p2_queue_pop(struct p2_queue *queue)
{
    P2_HEAP_POP(queue->heap, is_earlier);
}
