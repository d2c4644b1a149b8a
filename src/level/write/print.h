/* Printing a parsed statement as text that parses to the same statement. */
#ifndef P2_PRINT_H
#define P2_PRINT_H

#include "level/buffer.h"
#include "level/statement.h"

/* Writes a statement, with the options that are given, and without its time. */
void p2_print_statement(struct p2_buffer *buffer, const struct p2_statement *statement);

#endif
