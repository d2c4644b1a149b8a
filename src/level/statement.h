/* One line of a level, parsed: its words are known and its numbers in range, but what it says has
 * not yet been held against any other line. */
#ifndef P2_STATEMENT_H
#define P2_STATEMENT_H

#include "level/buffer.h"
#include "level/grammar.h"
#include "level/read/words.h"
#include "level/report.h"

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

/* Where the line gives an option, or else where its keyword is. */
static inline const char *p2_place_of(const struct p2_statement *statement, enum p2_option_id id)
{
    return statement->own & P2_BIT(id) ? statement->option_at[id] : statement->keyword_at;
}

/* values.c: the parts of a statement. `what` is the thing's name in an error. */
bool p2_parse_number(struct p2_parser *parser, const struct p2_range *range, const char *what,
                     double *number);
bool p2_parse_name(struct p2_parser *parser, const char *what, char name[P2_NAME_SIZE]);

/* options.c: parses the rest of the line as options of a keyword. */
bool p2_parse_options(struct p2_parser *parser, enum p2_keyword_id keyword);

/* resolve_options.c: refuses options that contradict each other, drops the defaults that the line
 * overrules, and fills in those that depend on others. */
bool p2_resolve_options(struct p2_statement *statement, struct p2_report *report);

/* hints.c: each reports a word or a count that is wrong, with its likeliest remedy. */
bool p2_fail_keyword(struct p2_report *report, struct p2_span word, uint64_t allowed);
bool p2_fail_option(struct p2_report *report, struct p2_span word, enum p2_keyword_id keyword);
bool p2_fail_choice(struct p2_report *report, struct p2_span word, const struct p2_option *option);
/* `wanted` is SIZE_MAX for any number of pairs. */
bool p2_fail_count(struct p2_report *report, const char *what, const char *usage,
                   struct p2_span numbers, size_t found, size_t wanted);

/* How many slips of the finger lie between a word and a known one; P2_UNLIKE if too many. */
enum { P2_UNLIKE = 1000 };
unsigned p2_edit_distance(struct p2_span word, const char *known);

/* print.c: writes a statement, with the options that are given, and without its time. */
void p2_print_statement(struct p2_buffer *buffer, const struct p2_statement *statement);

#endif
