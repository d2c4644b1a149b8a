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

/* What comes before the "do" of a rule. */
struct p2_rule_head {
    enum p2_trigger trigger;
    char names[2][P2_NAME_SIZE]; /* of bodies, a key or a counter; empty if not given */
    double number, from, until, first;
    const char *name_at[2], *first_at; /* the last is NULL if not given */
};

/* A zeroed one can be parsed into, again and again. Its spans point into the line. */
struct p2_statement {
    enum p2_keyword_id keyword; /* of the action, in a timed line or a rule */
    bool timed, is_rule;
    double time;
    struct p2_rule_head head;      /* of a rule */
    double number;                 /* of a count or a counter */
    char targets[2][P2_NAME_SIZE]; /* the bodies, counter, key or quantity that it names */
    P2_ARRAY(phys2d_vec) pairs;    /* its numbers, two by two */
    char name[P2_NAME_SIZE];       /* empty if it gives none */
    struct p2_values values;
    struct p2_option_set own;     /* those that the line itself gives */
    struct p2_span text;          /* its text, or the options of a default */
    enum p2_keyword_id defaulted; /* what a default is for */

    /* Where its parts are. */
    const char *keyword_at, *target_at[2], *numbers_at, *option_at[P2_OPTION_COUNT];
};

/* Where the line gives an option, or else where its keyword is. */
static inline const char *p2_place_of(const struct p2_statement *statement, enum p2_option_id id)
{
    return p2_has_option(statement->own, id) ? statement->option_at[id] : statement->keyword_at;
}

#endif
