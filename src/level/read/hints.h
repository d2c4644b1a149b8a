/* Errors about unknown words, with a "did you mean" that goes by Damerau-Levenshtein distance. */
#ifndef P2_HINTS_H
#define P2_HINTS_H

#include "level/grammar.h"
#include "level/report.h"

/* Each reports a word or a count that is wrong, with its likeliest remedy. */
bool p2_fail_keyword(struct p2_report *report, struct p2_span word, uint64_t allowed);
bool p2_fail_option(struct p2_report *report, struct p2_span word, enum p2_keyword_id keyword);
bool p2_fail_choice(struct p2_report *report, struct p2_span word, const struct p2_option *option);
bool p2_fail_among(struct p2_report *report, struct p2_span word, const char *const *choices,
                   const char *what);
bool p2_fail_quantity(struct p2_report *report, const char *name, const char *at, bool of_world);
/* `wanted` is SIZE_MAX for any number of pairs. */
bool p2_fail_count(struct p2_report *report, const char *what, const char *usage,
                   struct p2_span numbers, size_t found, size_t wanted);

#define P2_NO_UNIT "write it with no unit, in metres, kilograms, seconds or radians"

/* What to write for a number with this unit, or NULL if the word is no well-known unit. */
const char *p2_unit_remedy(struct p2_span word);

/* The edit distance from a word to a known one, or P2_UNLIKE if it is too great for a typo. */
enum { P2_UNLIKE = 1000 };
unsigned p2_edit_distance(struct p2_span word, const char *known);

#endif
