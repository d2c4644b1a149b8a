#include "balls/queue.h"

static uint32_t bucket_of(const struct p2_queue *queue, double time)
{
    return (uint32_t)(time * queue->buckets_a_second);
}

bool p2_queue_start(struct p2_queue *queue, const p2_forecasts *const *lists, size_t count,
                    double span)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += lists[i]->count;
    queue->heap.count = queue->next = 0;
    queue->buckets_a_second = (double)total / span;
    if (!P2_RESIZE(queue->waiting, total) || !P2_RESERVE(queue->heap, total + 1) ||
        !P2_RESIZE(queue->starts, total + 2))
        return false;

    P2_ZERO(queue->starts);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < lists[i]->count; k++)
            queue->starts.at[bucket_of(queue, lists[i]->at[k].time) + 1]++;
    for (size_t i = 1; i <= total; i++)
        queue->starts.at[i] += queue->starts.at[i - 1];
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < lists[i]->count; k++)
            queue->waiting.at[queue->starts.at[bucket_of(queue, lists[i]->at[k].time)]++] =
                lists[i]->at[k];
    return true;
}

static inline void rise(struct p2_forecast *heap, size_t hole, struct p2_forecast forecast)
{
    for (; hole > 0 && forecast.time < heap[(hole - 1) / 2].time; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = forecast;
}

/* The heap keeps room for all that wait. */
bool p2_queue_add(struct p2_queue *queue, struct p2_forecast forecast)
{
    if (!P2_RESERVE(queue->heap, queue->heap.count + (queue->waiting.count - queue->next) + 1))
        return false;
    rise(queue->heap.at, queue->heap.count++, forecast);
    return true;
}

/* The hole sinks to the bottom with no test that is hard to predict, and the last rises from there.
 */
static void remove_first(p2_forecasts *heap)
{
    size_t count = --heap->count, hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += heap->at[child + 1].time < heap->at[child].time;
        if (child == count)
            break;
        heap->at[hole] = heap->at[child];
        hole = child;
    }
    rise(heap->at, hole, heap->at[count]);
}

bool p2_queue_take(struct p2_queue *queue, double latest, struct p2_forecast *forecast)
{
    p2_forecasts *heap = &queue->heap;
    while (queue->next < queue->waiting.count &&
           (heap->count == 0 || bucket_of(queue, queue->waiting.at[queue->next].time) <=
                                    bucket_of(queue, heap->at->time)))
        rise(heap->at, heap->count++, queue->waiting.at[queue->next++]);
    if (heap->count == 0 || heap->at->time > latest)
        return false;
    *forecast = heap->at[0];
    remove_first(heap);
    return true;
}

void p2_queue_free(struct p2_queue *queue)
{
    P2_FREE(queue->heap);
    P2_FREE(queue->waiting);
    P2_FREE(queue->starts);
}
