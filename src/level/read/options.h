/* Parsing the options at the end of a statement: key=value, or a bare flag. */
#ifndef P2_OPTIONS_H
#define P2_OPTIONS_H

#include "level/read/parse.h"

/* Parses the rest of the line as options of a keyword. */
bool p2_parse_options(struct p2_parser *parser, enum p2_keyword_id keyword);

#endif
