#include "stepper.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

/* While this many abandoned ticks still take memory and a processor, no work starts. */
enum { MAX_ABANDONED = 2 };

/* Bytes, as the main thread has. Some systems give other threads far less. */
enum { STACK_SIZE = 8 << 20 };

/* The time-out is checked this often, because a condition variable's own clock may jump. */
enum { POLL_NANOSECONDS = 10000000, SECOND = 1000000000 };

enum job_state { JOB_RUNNING, JOB_SUSPENDED, JOB_ABANDONED, JOB_FINISHED };

struct job {
    pthread_t thread;
    stepper_work *work;
    void *context;
    enum job_state state;
    bool in_tick;
};

/* A job holds the lock except during a tick. These are static because abandoned jobs outlive their
 * stepper. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int abandoned_count;

static void set_state(struct job *job, enum job_state state)
{
    job->state = state;
    pthread_cond_broadcast(&changed);
}

static void wait_for_change(void)
{
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_sec += (time.tv_nsec + POLL_NANOSECONDS) / SECOND;
    time.tv_nsec = (time.tv_nsec + POLL_NANOSECONDS) % SECOND;
    pthread_cond_timedwait(&changed, &lock, &time);
}

static void *run_job(void *argument)
{
    struct job *job = argument;
    pthread_mutex_lock(&lock);
    job->work(job->context);
    set_state(job, JOB_FINISHED);
    pthread_mutex_unlock(&lock);
    return NULL;
}

static struct job *start_job(stepper_work *work, void *context)
{
    struct job *job = malloc(sizeof *job);
    pthread_attr_t attributes;
    if (!job || pthread_attr_init(&attributes) != 0) {
        free(job);
        return NULL;
    }
    *job = (struct job){.work = work, .context = context};
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    int failure = pthread_create(&job->thread, &attributes, run_job, job);
    pthread_attr_destroy(&attributes);
    if (!failure)
        return job;
    free(job);
    return NULL;
}

/* True once the job has finished and is freed. */
static bool await_job(struct job *job, double deadline)
{
    set_state(job, JOB_RUNNING);
    while (job->state == JOB_RUNNING && !(job->in_tick && now() >= deadline))
        wait_for_change();
    if (job->state == JOB_RUNNING) {
        job->state = JOB_SUSPENDED;
        return false;
    }
    pthread_join(job->thread, NULL);
    free(job);
    return true;
}

/* Where no thread can be had, the work runs here. */
bool stepper_run(struct stepper *stepper, stepper_work *work, void *context, double timeout)
{
    pthread_mutex_lock(&lock);
    if (!stepper->job && abandoned_count >= MAX_ABANDONED)
        wait_for_change();
    else if (!stepper->job && !(stepper->job = start_job(work, context)))
        work(context);
    else if (await_job(stepper->job, now() + timeout))
        stepper->job = NULL;
    pthread_mutex_unlock(&lock);
    return !stepper->job;
}

phys2d_status stepper_step(struct stepper *stepper, phys2d_level *level)
{
    struct job *job = stepper->job;
    if (!job)
        return phys2d_level_step(level);
    job->in_tick = true;
    pthread_mutex_unlock(&lock);
    phys2d_status status = phys2d_level_step(level);
    pthread_mutex_lock(&lock);
    job->in_tick = false;
    while (job->state == JOB_SUSPENDED)
        pthread_cond_wait(&changed, &lock);
    if (job->state == JOB_RUNNING)
        return status;

    abandoned_count--;
    pthread_mutex_unlock(&lock);
    phys2d_level_destroy(level);
    free(job);
    pthread_exit(NULL);
}

void stepper_abandon(struct stepper *stepper)
{
    pthread_mutex_lock(&lock);
    abandoned_count++;
    pthread_detach(stepper->job->thread);
    set_state(stepper->job, JOB_ABANDONED);
    stepper->job = NULL;
    pthread_mutex_unlock(&lock);
}
