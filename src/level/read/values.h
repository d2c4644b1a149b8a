/* Parsing one number or one name, with an error that says what to write instead. */
#ifndef P2_VALUES_H
#define P2_VALUES_H

#include "level/read/parse.h"

/* `what` names the value in an error. Each is false after reporting why. */
bool p2_parse_number(struct p2_parser *parser, const struct p2_domain *range, const char *what,
                     double *number);
bool p2_parse_name(struct p2_parser *parser, const char *what, char name[P2_NAME_SIZE]);

#endif
