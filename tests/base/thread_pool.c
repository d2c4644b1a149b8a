/* The thread pool. */
#include "base/thread_pool.h"
#include "support/check.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

static void count_call(void *calls, size_t part)
{
    ((int *)calls)[part]++;
}

TEST(a_thread_pool_runs_each_part_once)
{
    struct p2_thread_pool *pool = p2_thread_pool_create(3);
    CHECK(pool);
    for (size_t parts = 0; parts <= P2_MAX_PARTS; parts++) {
        int calls[P2_MAX_PARTS] = {0};
        p2_thread_pool_run(pool, count_call, calls, parts);
        for (size_t i = 0; i < P2_MAX_PARTS; i++)
            CHECK_EQUAL(calls[i], i < parts);
    }
    p2_thread_pool_destroy(pool);
}

struct masks {
    pthread_t caller;
    atomic_int started;
    sigset_t of_worker;
};

/* Each of two parts waits for the other, so one of them must run on the worker. */
static void read_mask(void *context, size_t part)
{
    struct masks *masks = context;
    (void)part;
    atomic_fetch_add(&masks->started, 1);
    while (atomic_load(&masks->started) < 2)
        sched_yield();
    if (!pthread_equal(pthread_self(), masks->caller))
        pthread_sigmask(SIG_BLOCK, NULL, &masks->of_worker);
}

TEST(a_worker_thread_blocks_signals_but_not_faults)
{
    struct masks masks = {.caller = pthread_self()};
    struct p2_thread_pool *pool = p2_thread_pool_create(2);
    CHECK(pool);
    p2_thread_pool_run(pool, read_mask, &masks, 2);
    p2_thread_pool_destroy(pool);
    const sigset_t *mask = &masks.of_worker;
    CHECK(sigismember(mask, SIGINT) && sigismember(mask, SIGTERM));
    CHECK(!sigismember(mask, SIGSEGV) && !sigismember(mask, SIGBUS) && !sigismember(mask, SIGFPE));
}
