#include "impacts/queue.h"
#include "base/heap.h"

enum { MIN_SPANS = 8, MAX_SPANS = 1 << 16, PUSHES_PER_SPAN = 96, BINS = 128, MAX_IN_BIN = 8 };

void p2_queue_reset(struct p2_queue *queue, double dt)
{
    size_t spans = MIN_SPANS + queue->pushes / PUSHES_PER_SPAN;
    queue->failed = !P2_RESIZE(queue->firsts, spans < MAX_SPANS ? spans : MAX_SPANS) ||
                    !P2_RESERVE(queue->sorted, (size_t)BINS * MAX_IN_BIN);
    queue->dt = queue->failed ? -1 : dt;
    queue->spans_per_second = (double)(queue->firsts.count - 1) / dt;
    queue->opened = queue->unused = 0;
    queue->heap.count = queue->sorted.count = queue->buckets.count = 0;
    queue->unfiled_count = queue->pushes = 0;
    P2_ZERO(queue->firsts);
}

static void push_heap(struct p2_queue *queue, const struct p2_prediction *prediction)
{
    queue->failed |= !P2_HEAP_PUSH(queue->heap, *prediction, p2_is_earlier);
}

void p2_queue_pop_heap(struct p2_queue *queue)
{
    P2_HEAP_POP(queue->heap, p2_is_earlier);
}

static bool add_bucket(struct p2_queue *queue, struct p2_bucket_link *first)
{
    uint32_t number = queue->unused;
    if (number != 0)
        queue->unused = queue->buckets.at[number - 1].next.number;
    else if (queue->buckets.count < UINT32_MAX &&
             P2_RESERVE(queue->buckets, queue->buckets.count + 1))
        number = (uint32_t)++queue->buckets.count;
    else
        return false;
    queue->buckets.at[number - 1].next = *first;
    *first = (struct p2_bucket_link){number, P2_BUCKET};
    return true;
}

void p2_queue_file(struct p2_queue *queue)
{
    const uint32_t opened = (uint32_t)queue->opened;
    const double spans_per_second = queue->spans_per_second;
    for (const struct p2_prediction *next = queue->unfiled, *end = next + queue->unfiled_count;
         next < end; next++) {
        uint32_t span = (uint32_t)(next->time * spans_per_second);
        P2_ASSERT(span < queue->firsts.count);
        struct p2_bucket_link *first = &queue->firsts.at[span];
        if (span < opened)
            push_heap(queue, next);
        else if (first->room > 0 || add_bucket(queue, first))
            queue->buckets.at[first->number - 1].predictions[--first->room] = *next;
        else
            queue->failed = true;
    }
    queue->pushes += queue->unfiled_count;
    queue->unfiled_count = 0;
}

static void prefetch_bucket(const struct p2_queue *queue, uint32_t number)
{
    if (number != 0)
        p2_prefetch_run(&queue->buckets.at[number - 1], 0, sizeof(struct p2_bucket));
}

/* A counting sort into bins of time, and then an insertion sort. What would crowd a bin, as the
 * events of one moment do, goes into the heap. */
static void sort_span(struct p2_queue *queue)
{
    struct p2_prediction *from = queue->unsorted.at, *to = queue->sorted.at;
    const double bins_per_second = queue->spans_per_second * BINS;
    uint8_t counts[BINS] = {0}, bins[BINS * MAX_IN_BIN], ranks[BINS * MAX_IN_BIN];
    uint16_t starts[BINS];
    size_t count = 0;
    for (size_t i = 0, end = queue->unsorted.count; i < end; i++) {
        uint32_t bin = ~(uint32_t)(from[i].time * bins_per_second) % BINS;
        if (counts[bin] == MAX_IN_BIN) {
            push_heap(queue, &from[i]);
            continue;
        }
        if (count < i)
            from[count] = from[i];
        bins[count] = (uint8_t)bin;
        ranks[count++] = counts[bin]++;
    }
#pragma GCC unroll 8
    for (uint32_t bin = 0, sum = 0; bin < BINS; sum += counts[bin++])
        starts[bin] = (uint16_t)sum;
    for (size_t i = 0; i < count; i++)
        to[starts[bins[i]] + ranks[i]] = from[i];
    for (size_t i = 1; i < count; i++) {
        if (to[i - 1].time > to[i].time)
            continue;
        struct p2_prediction own = to[i];
        size_t hole = i;
        for (; hole > 0 && p2_is_earlier(&to[hole - 1], &own); hole--)
            to[hole] = to[hole - 1];
        to[hole] = own;
    }
    queue->sorted.count = count;
}

bool p2_queue_open_next(struct p2_queue *queue, p2_sieve *sieve, const void *context)
{
    p2_queue_file(queue);
    size_t span = (size_t)queue->opened;
    while (span < queue->firsts.count && queue->firsts.at[span].number == 0)
        span++;
    if (span == queue->firsts.count || queue->failed)
        return false;
    queue->opened = (double)(span + 1);
    queue->unsorted.count = 0;
    for (struct p2_bucket_link link = queue->firsts.at[span]; link.number != 0;) {
        struct p2_bucket *bucket = &queue->buckets.at[link.number - 1];
        const struct p2_bucket_link next = bucket->next;
        prefetch_bucket(queue, next.number);
        queue->failed |= !P2_RESERVE(queue->unsorted, queue->unsorted.count + P2_BUCKET);
        if (queue->failed)
            return false;
        queue->unsorted.count +=
            sieve(context, bucket->predictions + link.room, P2_BUCKET - link.room,
                  queue->unsorted.at + queue->unsorted.count);
        bucket->next.number = queue->unused;
        queue->unused = link.number;
        link = next;
    }
    if (span + 1 < queue->firsts.count)
        prefetch_bucket(queue, queue->firsts.at[span + 1].number);
    sort_span(queue);
    return true;
}
