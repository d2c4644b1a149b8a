#include "impacts/queue.h"
#include "base/heap.h"
#include "base/simd.h"

enum { MIN_SPANS = 64, MAX_SPANS = 1 << 16, PUSHES_PER_SPAN = 24 };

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
    queue->heap.count = queue->buckets.count = queue->pushes = 0;
    P2_ZERO(queue->firsts);
}

static bool add_bucket(struct p2_queue *queue, uint32_t span)
{
    uint32_t number = queue->unused;
    if (number != 0)
        queue->unused = queue->buckets.at[number - 1].next.number;
    else if (queue->buckets.count < UINT32_MAX &&
             P2_RESERVE(queue->buckets, queue->buckets.count + 1))
        number = (uint32_t)++queue->buckets.count;
    else
        return false;
    queue->buckets.at[number - 1].next = queue->firsts.at[span];
    queue->firsts.at[span] = (struct p2_bucket_link){number, 0};
    return true;
}

void p2_queue_push(struct p2_queue *queue, double time, enum p2_prediction_kind kind, uint32_t a,
                   uint32_t b, uint32_t stamp)
{
    uint32_t span = (uint32_t)(time * queue->spans_per_second);
    P2_ASSERT(queue->failed || span < queue->firsts.count);
    queue->pushes++;
    if (span <= queue->span) {
        struct p2_prediction prediction = {time, a, b, stamp, kind};
        queue->failed |= !P2_HEAP_PUSH(queue->heap, prediction, is_earlier);
        return;
    }
    struct p2_bucket_link *first = &queue->firsts.at[span];
    if (first->count % P2_BUCKET == 0 && !add_bucket(queue, span))
        queue->failed = true;
    else
        queue->buckets.at[first->number - 1].predictions[first->count++] =
            (struct p2_prediction){time, a, b, stamp, kind};
}

static void prefetch_bucket(const struct p2_queue *queue, uint32_t number)
{
    if (number != 0)
        p2_prefetch_run(&queue->buckets.at[number - 1], sizeof(struct p2_bucket));
}

/* A bucket's predictions are all tested before any is acted on, so that their reads overlap. */
static void open_next_span(struct p2_queue *queue, p2_prediction_test *holds, const void *context)
{
    if (++queue->span + 1 < queue->firsts.count)
        prefetch_bucket(queue, queue->firsts.at[queue->span + 1].number);
    for (struct p2_bucket_link link = queue->firsts.at[queue->span]; link.number != 0;) {
        struct p2_bucket *bucket = &queue->buckets.at[link.number - 1];
        const struct p2_bucket_link next = bucket->next;
        uint32_t valid = 0;
        prefetch_bucket(queue, next.number);
        for (uint32_t i = 0; i < link.count; i++)
            valid |= (uint32_t)holds(context, &bucket->predictions[i], true) << i;
        for (; valid; valid &= valid - 1)
            queue->failed |=
                !P2_HEAP_PUSH(queue->heap, bucket->predictions[__builtin_ctz(valid)], is_earlier);
        bucket->next.number = queue->unused;
        queue->unused = link.number;
        link = next;
    }
}

const struct p2_prediction *p2_queue_first(struct p2_queue *queue, p2_prediction_test *holds,
                                           const void *context)
{
    for (;;) {
        while (queue->heap.count == 0 && queue->span + 1 < queue->firsts.count &&
               queue->buckets.count > 0)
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
