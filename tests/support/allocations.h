/* Counting allocations, and making one fail. The linker sends the project's calls through here;
 * where it cannot, these skip the test. */
#ifndef ALLOCATIONS_H
#define ALLOCATIONS_H

#include <stdbool.h>

/* How many have been tried so far. */
long allocations_made(void);

/* Lets `count` more succeed, and fails the next one alone. */
void allocations_fail_after(long count);

/* Calls off a failure still to come, and says whether it came. */
bool allocations_did_fail(void);

#endif
