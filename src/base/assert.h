/* Assertions of the library's own invariants. A caller's mistake is never one: it gets a status.
 *
 * They are compiled in only with -DP2_ASSERTIONS, which the sanitizer and fuzz builds set. In any
 * other build the condition is type-checked and not evaluated, so it must have no side effects. */
#ifndef P2_ASSERT_H
#define P2_ASSERT_H

#ifdef P2_ASSERTIONS
#include <assert.h>
#define P2_ASSERT(condition) assert(condition)
#else
#define P2_ASSERT(condition) ((void)(0 && (condition)))
#endif

#endif
