/* The rules between the options of one statement. */
#ifndef P2_RESOLVE_OPTIONS_H
#define P2_RESOLVE_OPTIONS_H

#include "level/report.h"
#include "level/statement.h"

/* Refuses options that contradict each other, drops the defaults that the line
 * overrules, and fills in those that depend on others. */
bool p2_resolve_options(struct p2_statement *statement, struct p2_report *report);

#endif
