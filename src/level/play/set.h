/* The action "set", which changes options of a body in place. */
#ifndef P2_SET_H
#define P2_SET_H

#include "level/report.h"
#include "level/statement.h"

/* False, after telling the report, if the body cannot take one of the action's options. */
bool p2_check_set(const struct p2_statement *set, const phys2d_body *body,
                  struct p2_report *report);

/* The same for a set that other sets may precede, so that the body's present limits, length and
 * stiffness are no objection. */
bool p2_check_later_set(const struct p2_statement *set, phys2d_body body, struct p2_report *report);

/* Leaves a body alone if it cannot take them all. */
void p2_apply_set(phys2d_world *world, const struct p2_statement *set, phys2d_id id);

#endif
