/* A binary heap of forecasts. */
#include "balls/sweep.h"

static void rise(struct p2_forecast *heap, size_t hole, struct p2_forecast forecast)
{
    for (; hole > 0 && forecast.time < heap[(hole - 1) / 2].time; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = forecast;
}

bool p2_queue_add(p2_forecasts *queue, struct p2_forecast forecast)
{
    if (!P2_RESERVE(*queue, queue->count + 1))
        return false;
    rise(queue->at, queue->count++, forecast);
    return true;
}

/* The hole sinks to the bottom with no test that is hard to predict, and the last rises from there.
 */
struct p2_forecast p2_queue_take(p2_forecasts *queue)
{
    struct p2_forecast *heap = queue->at, first = heap[0];
    size_t count = --queue->count, hole = 0;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += heap[child + 1].time < heap[child].time;
        if (child == count)
            break;
        heap[hole] = heap[child];
        hole = child;
    }
    rise(heap, hole, heap[count]);
    return first;
}
