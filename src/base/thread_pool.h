/* A fork-join thread pool. The caller and the workers run the parts of one job together. */
#ifndef P2_THREAD_POOL_H
#define P2_THREAD_POOL_H

#include <stddef.h>

enum { P2_MAX_PARTS = 64 };

struct p2_thread_pool;
typedef void p2_job(void *context, size_t part);

/* The processors that are online. */
int p2_processor_count(void);

/* Starts up to threads - 1 workers, which sleep when idle. Returns NULL on failure, which
 * is a valid pool with no workers. */
struct p2_thread_pool *p2_thread_pool_create(int threads);
void p2_thread_pool_destroy(struct p2_thread_pool *pool);

/* The threads that share a job, with the caller. */
size_t p2_thread_pool_size(const struct p2_thread_pool *pool);

/* Calls the job once for each part, in any order, and returns when all are done. */
void p2_thread_pool_run(struct p2_thread_pool *pool, p2_job *job, void *context, size_t parts);

#endif
