/* The records of rules, counters, labels and plots. Those that the text gives never change, and
 * hold their words as offsets in script->words. */
#ifndef P2_RULES_H
#define P2_RULES_H

#include "level/statement.h"

#include <phys2d/game.h>
#include <phys2d/measure.h>

/* An action is stored as text, with its defaults and its name filled in, and parsed when it is
 * due. That takes little memory, and gives timed, typed, saved and rules' actions one code path. */
struct p2_action {
    uint64_t tick; /* of a timed one */
    uint32_t line;
    bool on_group; /* its target is a group, and not one body */
    size_t words;
};

/* A name in an event or a plot. Whether it means a group is settled when the text is read. */
struct p2_subject {
    size_t name; /* 0, the empty text, if there is none */
    bool is_group;
};

struct p2_rule {
    enum p2_trigger trigger;
    struct p2_subject subjects[2];
    uint32_t source;    /* the index of the key or counter that it waits for */
    uint32_t group;     /* in script->groups, if its action adds bodies; else P2_NONE */
    double number;      /* the interval of an every, s, or the value that a counter must reach */
    double from, until; /* s */
    struct p2_action action;
};

/* A counter, or a group that rules add to. */
struct p2_declaration {
    size_t name;
    uint32_t line;
};
typedef P2_ARRAY(struct p2_declaration) p2_declarations;

struct p2_label {
    phys2d_vec position;
    size_t text;
};

struct p2_plot {
    phys2d_plot_kind kind;
    struct p2_subject subject;
    size_t quantity, against; /* their names */
};

/* What changes as a level is played. */

struct p2_rule_state {
    uint64_t next;    /* an every next fires at from + next * interval */
    uint32_t repeats; /* firings that keys and counters have caused in this tick */
};

/* An event has happened, and the rule's action is still to come. */
struct p2_firing {
    uint64_t tick; /* at whose start it is due */
    double time;   /* s, of the event */
    phys2d_id it;
    uint32_t rule;
    uint32_t serial; /* breaks the last ties in a sort */
};
typedef P2_ARRAY(struct p2_firing) p2_firings;

struct p2_notice {
    double time; /* s */
    char text[PHYS2D_MAX_MESSAGE + 1];
};

struct p2_game {
    uint64_t held_keys; /* a bit for each of P2_KEY_NAMES */
    uint64_t message_count;
    struct p2_notice message, ending;
    phys2d_result result;
    phys2d_id goal;
};

#endif
