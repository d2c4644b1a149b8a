/* A tick hands out dozens of jobs of some microseconds each, so a waiting thread spins for a while
 * before it yields or sleeps. Each thread takes the same parts every time, to find them in its
 * cache, and then whatever is left, so that a thread which is not running holds nothing up. */
#include "base/crew.h"
#include "base/array.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

/* A spin takes some 20 ns. A worker stays up for about as long as a tick's serial phases last. */
enum { SPINS_PER_YIELD = 256, SPINS_BEFORE_SLEEP = 32768 };

struct worker {
    struct p2_crew *crew;
    pthread_t thread;
    size_t rank;
};

/* A counter that shares its cache line with no other. */
struct counter {
    atomic_size_t value;
    char padding[P2_CACHE_LINE - sizeof(atomic_size_t)];
};

struct p2_crew {
    struct counter round, unfinished;
    struct counter open[P2_MOST_PARTS]; /* 1 while a part waits to be taken */
    p2_job *job;
    void *context;
    atomic_size_t parts, sleepers;
    atomic_bool leaving;
    size_t threads, started;
    pthread_mutex_t lock;
    pthread_cond_t call;
    struct worker workers[P2_MOST_PARTS];
};

int p2_processor_count(void)
{
#ifdef _SC_NPROCESSORS_ONLN
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : count > P2_MOST_PARTS ? P2_MOST_PARTS : (int)count;
#else
    return 1;
#endif
}

static void relax(unsigned spins)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#endif
    if (spins % SPINS_PER_YIELD == 0)
        sched_yield();
}

static void try_part(struct p2_crew *crew, size_t part)
{
    atomic_size_t *open = &crew->open[part].value;
    if (atomic_load_explicit(open, memory_order_relaxed) && atomic_exchange(open, 0)) {
        crew->job(crew->context, part);
        atomic_fetch_sub(&crew->unfinished.value, 1);
    }
}

static void take_parts(struct p2_crew *crew, size_t rank)
{
    size_t parts = atomic_load(&crew->parts);
    for (size_t part = rank; part < parts; part += crew->threads)
        try_part(crew, part);
    while (parts-- > 0)
        try_part(crew, parts);
}

static void wait_for_round_after(struct p2_crew *crew, size_t seen)
{
    for (unsigned spins = 1; spins < SPINS_BEFORE_SLEEP; spins++) {
        if (atomic_load(&crew->round.value) != seen)
            return;
        relax(spins);
    }
    pthread_mutex_lock(&crew->lock);
    atomic_fetch_add(&crew->sleepers, 1);
    while (atomic_load(&crew->round.value) == seen)
        pthread_cond_wait(&crew->call, &crew->lock);
    atomic_fetch_sub(&crew->sleepers, 1);
    pthread_mutex_unlock(&crew->lock);
}

static void *work(void *argument)
{
    const struct worker *worker = argument;
    struct p2_crew *crew = worker->crew;
    for (size_t seen = 0;;) {
        wait_for_round_after(crew, seen);
        seen = atomic_load(&crew->round.value);
        if (atomic_load(&crew->leaving))
            return NULL;
        take_parts(crew, worker->rank);
    }
}

static void begin_round(struct p2_crew *crew)
{
    atomic_fetch_add(&crew->round.value, 1);
    if (atomic_load(&crew->sleepers) == 0)
        return;
    pthread_mutex_lock(&crew->lock);
    pthread_cond_broadcast(&crew->call);
    pthread_mutex_unlock(&crew->lock);
}

/* The workers block every signal, so that the program's handlers run on its own threads. */
static void start_workers(struct p2_crew *crew)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (; crew->started + 1 < crew->threads; crew->started++) {
        struct worker *worker = &crew->workers[crew->started];
        *worker = (struct worker){.crew = crew, .rank = crew->started + 1};
        if (pthread_create(&worker->thread, NULL, work, worker) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

struct p2_crew *p2_crew_create(int threads)
{
    struct p2_crew *crew = calloc(1, sizeof *crew);
    if (!crew)
        return NULL;
    crew->threads = (size_t)threads;
    if (pthread_mutex_init(&crew->lock, NULL) == 0) {
        if (pthread_cond_init(&crew->call, NULL) == 0) {
            start_workers(crew);
            return crew;
        }
        pthread_mutex_destroy(&crew->lock);
    }
    free(crew);
    return NULL;
}

void p2_crew_destroy(struct p2_crew *crew)
{
    if (!crew)
        return;
    atomic_store(&crew->leaving, true);
    begin_round(crew);
    for (size_t i = 0; i < crew->started; i++)
        pthread_join(crew->workers[i].thread, NULL);
    pthread_cond_destroy(&crew->call);
    pthread_mutex_destroy(&crew->lock);
    free(crew);
}

void p2_crew_run(struct p2_crew *crew, p2_job *job, void *context, size_t parts)
{
    if (!crew) {
        for (size_t part = 0; part < parts; part++)
            job(context, part);
        return;
    }
    crew->job = job;
    crew->context = context;
    atomic_store_explicit(&crew->parts, parts, memory_order_relaxed);
    atomic_store_explicit(&crew->unfinished.value, parts, memory_order_relaxed);
    for (size_t part = 0; part < parts; part++)
        atomic_store_explicit(&crew->open[part].value, 1, memory_order_release);
    begin_round(crew);
    take_parts(crew, 0);
    for (unsigned spins = 1; atomic_load(&crew->unfinished.value) > 0; spins++)
        relax(spins);
}
