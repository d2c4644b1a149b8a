/* Parsing the heads of rules, and the statements whose operands are not bodies and points: those of
 * counters, keys, messages, labels, plots and the next level. */
#ifndef P2_PARSE_GAME_H
#define P2_PARSE_GAME_H

#include "level/read/parse.h"

/* Each starts after the keyword, and is false after reporting why. The first stops after "do". */
bool p2_parse_rule_head(struct p2_parser *parser);
bool p2_parse_game_operands(struct p2_parser *parser, struct p2_span after_keyword);

/* Reports that the present word is not the name that the statement needs, which `what` describes.
 */
bool p2_fail_operand(struct p2_parser *parser, const char *what);

/* Moves from the first word of a line to the keyword of its action, if it has one, without checking
 * what it passes. */
void p2_skip_to_action(struct p2_words *words);

#endif
