/* One line of a level, parsed: its words are known and its numbers in range, but what it says has
 * not yet been checked against any other line. */
#ifndef P2_STATEMENT_H
#define P2_STATEMENT_H

#include "base/array.h"
#include "level/grammar.h"

/* The options that each keyword starts from, as the default statements so far have left them. */
struct p2_defaults {
    struct p2_values of[P2_WORLD + 1];
};

/* A zeroed one can be parsed into, again and again. Its spans point into the line. */
struct p2_statement {
    enum p2_keyword_id keyword; /* of the action, if timed */
    bool timed;
    double time;
    char targets[2][P2_NAME_SIZE]; /* the bodies that it names */
    P2_ARRAY(phys2d_vec) pairs;    /* its numbers, two by two */
    char name[P2_NAME_SIZE];       /* empty if it gives none */
    struct p2_values values;
    uint64_t own;                 /* a bit for each option that the line itself gives */
    struct p2_span text;          /* of a title, an about or the options of a default */
    enum p2_keyword_id defaulted; /* what a default is for */

    /* Where its parts are. */
    const char *keyword_at, *target_at[2], *numbers_at, *option_at[P2_OPTION_COUNT];
};

/* Where the line gives an option, or else where its keyword is. */
static inline const char *p2_place_of(const struct p2_statement *statement, enum p2_option_id id)
{
    return statement->own & P2_BIT(id) ? statement->option_at[id] : statement->keyword_at;
}

#endif
