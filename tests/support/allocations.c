#include "support/allocations.h"

#include "support/check.h"

#include <stdatomic.h>
#include <stddef.h>

static atomic_long made, failing = -1;

#ifdef __APPLE__
static void need_wrapping(void)
{
    test_skip("this linker has no --wrap");
}
#else
static void need_wrapping(void)
{
}

void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);
void *__real_aligned_alloc(size_t step, size_t size),
    *__wrap_aligned_alloc(size_t step, size_t size);

static bool may_allocate(void)
{
    return made++ != failing;
}

void *__wrap_malloc(size_t size)
{
    return may_allocate() ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return may_allocate() ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *old, size_t size)
{
    return may_allocate() ? __real_realloc(old, size) : NULL;
}

void *__wrap_aligned_alloc(size_t step, size_t size)
{
    return may_allocate() ? __real_aligned_alloc(step, size) : NULL;
}
#endif

long allocations_made(void)
{
    need_wrapping();
    return made;
}

void allocations_fail_after(long count)
{
    failing = allocations_made() + count;
}

bool allocations_did_fail(void)
{
    long was_doomed = atomic_exchange(&failing, -1);
    return was_doomed >= 0 && made > was_doomed;
}
