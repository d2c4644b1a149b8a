/* Writing to a descriptor, which a parent process may have made non-blocking. */
#ifndef CLI_WRITE_H
#define CLI_WRITE_H

#include <stdbool.h>
#include <stddef.h>

/* Waits until every byte is written. A failure leaves its reason in errno. The handler of a signal
 * may call it. */
bool cli_write_all(int descriptor, const char *bytes, size_t size);

#endif
