/* The benchmark has nothing to save, so any failure ends the process. */
#include "bench.h"

#include <stdlib.h>

_Noreturn void fail(const char *cause)
{
    fprintf(stderr, "bench: %s\n", cause);
    exit(EXIT_FAILURE);
}

void require(phys2d_status status)
{
    if (status != PHYS2D_OK)
        fail(phys2d_status_text(status));
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        fail("out of memory");
    return memory;
}
