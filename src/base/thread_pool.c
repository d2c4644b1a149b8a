/* A tick hands out dozens of jobs of some microseconds each, so a waiting thread spins for a while
 * before it yields or sleeps. Each thread takes the same run of parts every time, so that it
 * has much the same bodies in every job and finds them in its cache. It then takes whatever is
 * left, so that a thread which is not running holds nothing up. */
#include "base/thread_pool.h"
#include "base/array.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

/* A spin takes some 20 ns. A worker spins for about as long as a tick's serial phases last. */
enum { SPINS_PER_YIELD = 256, SPINS_BEFORE_SLEEP = 32768 };

struct worker {
    struct p2_thread_pool *pool;
    pthread_t thread;
    size_t rank;
};

/* A counter that shares its cache line with no other. */
struct counter {
    atomic_size_t value;
    char padding[P2_CACHE_LINE - sizeof(atomic_size_t)];
};

struct p2_thread_pool {
    struct counter round, unfinished;
    struct counter open[P2_MAX_PARTS]; /* 1 while a part waits to be taken */
    p2_job *job;
    void *context;
    atomic_size_t parts, sleepers;
    atomic_bool leaving;
    size_t threads, started;
    pthread_mutex_t lock;
    pthread_cond_t call;
    struct worker workers[P2_MAX_PARTS];
};

int p2_processor_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : count > P2_MAX_PARTS ? P2_MAX_PARTS : (int)count;
}

static void relax(unsigned spins)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#endif
    if (spins % SPINS_PER_YIELD == 0)
        sched_yield();
}

static void try_part(struct p2_thread_pool *pool, size_t part)
{
    atomic_size_t *open = &pool->open[part].value;
    if (atomic_load_explicit(open, memory_order_relaxed) && atomic_exchange(open, 0)) {
        pool->job(pool->context, part);
        atomic_fetch_sub(&pool->unfinished.value, 1);
    }
}

/* The runs are rounded up, so that the caller always has the first part. */
static void take_parts(struct p2_thread_pool *pool, size_t rank)
{
    const size_t threads = pool->threads;
    size_t parts = atomic_load(&pool->parts);
    for (size_t part = (rank * parts + threads - 1) / threads; part * threads < (rank + 1) * parts;
         part++)
        try_part(pool, part);
    while (parts-- > 0)
        try_part(pool, parts);
}

static void wait_for_round_after(struct p2_thread_pool *pool, size_t seen)
{
    for (unsigned spins = 1; spins < SPINS_BEFORE_SLEEP; spins++) {
        if (atomic_load(&pool->round.value) != seen)
            return;
        relax(spins);
    }
    pthread_mutex_lock(&pool->lock);
    atomic_fetch_add(&pool->sleepers, 1);
    while (atomic_load(&pool->round.value) == seen)
        pthread_cond_wait(&pool->call, &pool->lock);
    atomic_fetch_sub(&pool->sleepers, 1);
    pthread_mutex_unlock(&pool->lock);
}

static void *work(void *argument)
{
    const struct worker *worker = argument;
    struct p2_thread_pool *pool = worker->pool;
    for (size_t seen = 0;;) {
        wait_for_round_after(pool, seen);
        seen = atomic_load(&pool->round.value);
        if (atomic_load(&pool->leaving))
            return NULL;
        take_parts(pool, worker->rank);
    }
}

static void begin_round(struct p2_thread_pool *pool)
{
    atomic_fetch_add(&pool->round.value, 1);
    if (atomic_load(&pool->sleepers) == 0)
        return;
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(&pool->call);
    pthread_mutex_unlock(&pool->lock);
}

/* The workers block signals, so that the program's handlers run on its own threads. Faults are left
 * unblocked, because a blocked fault kills the process without calling the handler. */
static void start_workers(struct p2_thread_pool *pool)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < P2_COUNT(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    for (; pool->started + 1 < pool->threads; pool->started++) {
        struct worker *worker = &pool->workers[pool->started];
        *worker = (struct worker){.pool = pool, .rank = pool->started + 1};
        if (pthread_create(&worker->thread, NULL, work, worker) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

struct p2_thread_pool *p2_thread_pool_create(int threads)
{
    P2_ASSERT(threads >= 1 && threads <= P2_MAX_PARTS);
    struct p2_thread_pool *pool = calloc(1, sizeof *pool);
    if (!pool)
        return NULL;
    pool->threads = (size_t)threads;
    if (pthread_mutex_init(&pool->lock, NULL) == 0) {
        if (pthread_cond_init(&pool->call, NULL) == 0) {
            start_workers(pool);
            return pool;
        }
        pthread_mutex_destroy(&pool->lock);
    }
    free(pool);
    return NULL;
}

void p2_thread_pool_destroy(struct p2_thread_pool *pool)
{
    if (!pool)
        return;
    atomic_store(&pool->leaving, true);
    begin_round(pool);
    for (size_t i = 0; i < pool->started; i++)
        pthread_join(pool->workers[i].thread, NULL);
    pthread_cond_destroy(&pool->call);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

size_t p2_thread_pool_size(const struct p2_thread_pool *pool)
{
    return pool ? pool->threads : 1;
}

void p2_thread_pool_run(struct p2_thread_pool *pool, p2_job *job, void *context, size_t parts)
{
    if (!pool || parts < 2) {
        for (size_t part = 0; part < parts; part++)
            job(context, part);
        return;
    }
    P2_ASSERT(parts <= P2_MAX_PARTS && atomic_load(&pool->unfinished.value) == 0);
    pool->job = job;
    pool->context = context;
    atomic_store_explicit(&pool->parts, parts, memory_order_relaxed);
    atomic_store_explicit(&pool->unfinished.value, parts, memory_order_relaxed);
    for (size_t part = 0; part < parts; part++)
        atomic_store_explicit(&pool->open[part].value, 1, memory_order_release);
    begin_round(pool);
    take_parts(pool, 0);
    for (unsigned spins = 1; atomic_load(&pool->unfinished.value) > 0; spins++)
        relax(spins);
}
