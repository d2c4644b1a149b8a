/* A crew of threads that share the parts of a job with the caller. */
#ifndef P2_CREW_H
#define P2_CREW_H

#include <stddef.h>

enum { P2_MOST_PARTS = 64 };

struct p2_crew;
typedef void p2_job(void *context, size_t part);

/* The processors that are online. */
int p2_processor_count(void);

/* Starts up to threads - 1 workers, which sleep when idle. NULL, which is a crew of none, if that
 * fails. */
struct p2_crew *p2_crew_create(int threads);
void p2_crew_destroy(struct p2_crew *crew);

/* Calls the job once for each part, in any order, and returns when all are done. */
void p2_crew_run(struct p2_crew *crew, p2_job *job, void *context, size_t parts);

#endif
