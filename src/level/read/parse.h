/* A recursive-descent parser for one line, driven by the tables of grammar.h. A statement is a
 * keyword, the names of bodies, numbers, and then options. */
#ifndef P2_PARSE_H
#define P2_PARSE_H

#include "level/read/words.h"
#include "level/report.h"
#include "level/statement.h"

/* A line that is being parsed. */
struct p2_parser {
    struct p2_words words;
    struct p2_statement *statement;
    const struct p2_defaults *defaults; /* NULL for the format's own */
    struct p2_report *report;
};

/* Each is false after reporting why. An action is what follows "at TIME". */
bool p2_parse_statement(struct p2_parser *parser);
bool p2_parse_action(struct p2_parser *parser);

void p2_statement_free(struct p2_statement *statement);

void p2_defaults_reset(struct p2_defaults *defaults);

/* Takes in a default statement that has been parsed. */
void p2_defaults_update(struct p2_defaults *defaults, const struct p2_statement *statement);

#endif
