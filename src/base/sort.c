/* Introsort: quicksort, with heapsort for input that defeats it and insertion for short runs. */
#include "base/array.h"

enum { SHORT_RUN = 12 };

struct sorter {
    unsigned char *items;
    size_t size;
    p2_comparison *compare;
    const void *context;
};

static bool before(const struct sorter *s, size_t i, size_t j)
{
    return s->compare(s->items + i * s->size, s->items + j * s->size, s->context) < 0;
}

static void swap(const struct sorter *s, size_t i, size_t j)
{
    p2_swap_bytes(s->items + i * s->size, s->items + j * s->size, s->size);
}

static void insertion_sort(const struct sorter *s, size_t first, size_t end)
{
    for (size_t i = first + 1; i < end; i++)
        for (size_t j = i; j > first && before(s, j, j - 1); j--)
            swap(s, j, j - 1);
}

static void sift_down(const struct sorter *s, size_t first, size_t root, size_t count)
{
    for (size_t child = 2 * root + 1; child < count; root = child, child = 2 * root + 1) {
        if (child + 1 < count && before(s, first + child, first + child + 1))
            child++;
        if (!before(s, first + root, first + child))
            return;
        swap(s, first + root, first + child);
    }
}

static void heap_sort(const struct sorter *s, size_t first, size_t count)
{
    for (size_t i = count / 2; i-- > 0;)
        sift_down(s, first, i, count);
    for (size_t i = count; i-- > 1;) {
        swap(s, first, first + i);
        sift_down(s, first, 0, i);
    }
}

/* Splits about the median of three, and returns where that item ends up. */
static size_t partition(const struct sorter *s, size_t first, size_t end)
{
    size_t middle = first + (end - first) / 2, last = end - 1;
    if (before(s, middle, first))
        swap(s, middle, first);
    if (before(s, last, middle))
        swap(s, last, middle);
    if (before(s, first, middle))
        swap(s, first, middle);

    for (size_t low = first, high = end;;) {
        do
            low++;
        while (low < end && before(s, low, first));
        do
            high--;
        while (high > first && before(s, first, high));
        if (low >= high) {
            swap(s, first, high);
            return high;
        }
        swap(s, low, high);
    }
}

static void sort_range(const struct sorter *s, size_t first, size_t end, int depth)
{
    for (; end - first > SHORT_RUN; depth--) {
        if (depth == 0) {
            heap_sort(s, first, end - first);
            return;
        }
        size_t split = partition(s, first, end);
        sort_range(s, first, split, depth - 1);
        first = split + 1;
    }
    insertion_sort(s, first, end);
}

void p2_sort(void *items, size_t count, size_t item_size, p2_comparison *compare,
             const void *context)
{
    int depth = 0;
    for (size_t n = count; n > 1; n /= 2)
        depth += 2;
    sort_range(&(struct sorter){items, item_size, compare, context}, 0, count, depth);
}

static int compare_indices(const void *first, const void *second, const void *context)
{
    const uint32_t *a = first, *b = second;
    (void)context;
    return (*a > *b) - (*a < *b);
}

void p2_sort_indices(p2_indices *indices)
{
    P2_SORT(*indices, compare_indices, NULL);
}
