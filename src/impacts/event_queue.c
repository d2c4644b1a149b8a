#include "impacts/event_queue.h"
#include "base/heap.h"

/* Past this many moves for each prediction, sorting by insertion gives way to a proper sort. */
enum { MOVES_EACH = 16 };

static int by_time(const void *first, const void *second, const void *context)
{
    const struct p2_prediction *a = first, *b = second;
    (void)context;
    return (a->time > b->time) - (a->time < b->time);
}

/* Each prediction is in its bucket already, and few buckets hold more than two. */
static void finish_sorting(p2_predictions *list)
{
    size_t moves_left = MOVES_EACH * list->count;
    for (size_t i = 1; i < list->count; i++) {
        struct p2_prediction prediction = list->at[i];
        size_t hole = i;
        for (; hole > 0 && prediction.time < list->at[hole - 1].time; hole--)
            list->at[hole] = list->at[hole - 1];
        list->at[hole] = prediction;
        if (i - hole > moves_left) {
            P2_SORT(*list, by_time, NULL);
            return;
        }
        moves_left -= i - hole;
    }
}

bool p2_queue_start(struct p2_queue *queue, const p2_predictions *const *lists, size_t count,
                    double dt)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += lists[i]->count;
    queue->heap.count = queue->next = 0;
    double rate = (double)total / dt;
    if (!P2_RESIZE(queue->waiting, total) || !P2_RESIZE(queue->starts, total + 2))
        return false;

    P2_ZERO(queue->starts);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < lists[i]->count; k++)
            queue->starts.at[(size_t)(lists[i]->at[k].time * rate) + 1]++;
    for (size_t i = 1; i <= total; i++)
        queue->starts.at[i] += queue->starts.at[i - 1];
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < lists[i]->count; k++)
            queue->waiting.at[queue->starts.at[(size_t)(lists[i]->at[k].time * rate)]++] =
                lists[i]->at[k];
    finish_sorting(&queue->waiting);
    return true;
}

static inline bool is_earlier(const void *a, const void *b)
{
    return ((const struct p2_prediction *)a)->time < ((const struct p2_prediction *)b)->time;
}

bool p2_queue_add(struct p2_queue *queue, struct p2_prediction prediction)
{
    return P2_HEAP_PUSH(queue->heap, prediction, is_earlier);
}

bool p2_queue_take(struct p2_queue *queue, double latest, struct p2_prediction *prediction)
{
    p2_predictions *heap = &queue->heap;
    if (queue->next < queue->waiting.count &&
        (heap->count == 0 || queue->waiting.at[queue->next].time <= heap->at->time)) {
        if (queue->waiting.at[queue->next].time > latest)
            return false;
        *prediction = queue->waiting.at[queue->next++];
        return true;
    }
    if (heap->count == 0 || heap->at->time > latest)
        return false;
    *prediction = heap->at[0];
    P2_HEAP_POP(*heap, is_earlier);
    return true;
}

void p2_queue_free(struct p2_queue *queue)
{
    P2_FREE(queue->heap);
    P2_FREE(queue->waiting);
    P2_FREE(queue->starts);
}
