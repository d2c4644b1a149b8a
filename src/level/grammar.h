/* The level format as tables, which the reader, the writer and the hints in errors all follow. */
#ifndef P2_GRAMMAR_H
#define P2_GRAMMAR_H

#include "level/span.h"
#include "world/kinds.h"

#include <math.h>
#include <phys2d/body.h>
#include <phys2d/world.h>

#define P2_MAX_TIME 1e9 /* s: at the highest rate, still a count of ticks that a double holds */
#define P2_MAX_MEMBER 1000000000000 /* the numbers of the bodies that rules add stay below this */

enum {
    P2_NAME_SIZE = PHYS2D_MAX_NAME + 1,
    P2_MAX_GROUP_NAME = 95, /* bytes, which leaves room for the longest ending of a member's name */
    P2_MAX_TITLE = 4000,    /* bytes, of the title and of the about text */
    P2_MAX_MAP_CELLS = 1000000,
    P2_MAX_DECLARED = 10000, /* rules; also counters, labels and plots */
    P2_MAX_REPEATS = 100,    /* firings of one rule that keys and counters cause in one tick */
    P2_FOLLOWS = 1,          /* the flag of a view, which has no body to share the flags with */
    P2_WALL_COUNT = 4,
    P2_ALL_WALLS = 15 /* a bit for each of P2_WALL_NAMES */
};

#define P2_BIT(index) (1ULL << (index))

/* Those that lay bodies come first. */
enum p2_keyword_id {
    P2_BALL,
    P2_SEGMENT,
    P2_CHAIN,
    P2_POLYGON,
    P2_LINK,
    P2_HINGE,
    P2_SLIDER,
    P2_WELD,
    P2_ARC,
    P2_ROPE,
    P2_CLOTH,
    P2_GRID,
    P2_MAP,
    P2_WORLD,
    P2_AT,
    P2_TITLE,
    P2_ABOUT,
    P2_DEFAULT,
    P2_EVERY,
    P2_ON,
    P2_COUNTER,
    P2_VIEW,
    P2_SCENE_LABEL,
    P2_NEXT,
    P2_PLOT,
    P2_HISTOGRAM,
    P2_SELECT,
    P2_PUSH_BODY, /* P2_PUSH is for arrays */
    P2_DRIVE,
    P2_KICK,
    P2_SET_VELOCITY,
    P2_MOVE,
    P2_SET,
    P2_REMOVE,
    P2_ADD_COUNT,
    P2_SAY,
    P2_WIN,
    P2_LOSE,
    P2_PRESS,
    P2_RELEASE,
    P2_KEYWORD_COUNT
};

/* Sets of keywords. */
#define P2_RUN(first, last) (P2_BIT((last) + 1) - P2_BIT(first))
#define P2_BALL_LIKE (P2_BIT(P2_BALL) | P2_BIT(P2_GRID))
#define P2_OUTLINE_LIKE (P2_RUN(P2_SEGMENT, P2_POLYGON) | P2_BIT(P2_ARC) | P2_BIT(P2_MAP))
#define P2_JOINTS P2_RUN(P2_HINGE, P2_WELD) /* their second name may be left out */
#define P2_JOINING (P2_BIT(P2_LINK) | P2_JOINTS)
#define P2_MESHES P2_RUN(P2_ROPE, P2_CLOTH)
#define P2_GROUPS P2_RUN(P2_ROPE, P2_MAP)
#define P2_BODIES P2_RUN(P2_BALL, P2_MAP)
#define P2_DEFAULTABLE (P2_BODIES | P2_BIT(P2_WORLD))
#define P2_STATEMENTS P2_RUN(P2_BALL, P2_SELECT)
#define P2_RULES P2_RUN(P2_EVERY, P2_ON)
#define P2_DISPLAYS P2_RUN(P2_VIEW, P2_HISTOGRAM)
#define P2_PLOTS P2_RUN(P2_PLOT, P2_HISTOGRAM)
#define P2_VERBS P2_RUN(P2_SELECT, P2_RELEASE)
#define P2_BODY_VERBS P2_RUN(P2_SELECT, P2_REMOVE) /* they act on the body that they name */
#define P2_GROUP_VERBS P2_RUN(P2_SET, P2_REMOVE)   /* or on a group */
#define P2_TELLING P2_RUN(P2_SAY, P2_LOSE)
#define P2_KEY_VERBS P2_RUN(P2_PRESS, P2_RELEASE)
#define P2_ACTIONS (P2_VERBS | P2_RUN(P2_BALL, P2_GRID))

/* Their lines end with text, in which # begins no comment. */
#define P2_TEXTS (P2_RUN(P2_TITLE, P2_ABOUT) | P2_BIT(P2_SCENE_LABEL) | P2_TELLING)

/* What fires a rule. All but the last follow "on". */
enum p2_trigger {
    P2_ON_HIT,
    P2_ON_ENTER,
    P2_ON_LEAVE,
    P2_ON_PRESS,
    P2_ON_RELEASE,
    P2_ON_COUNT,
    P2_ON_TIME
};

/* Whether an arc's angles are whole numbers, and too far apart to be meant as radians. */
static inline bool p2_seem_degrees(double from, double to)
{
    return from == floor(from) && to == floor(to) && fabs(to - from) >= 30;
}

/* True for the events of the world, which give a rule's action a body as "it". */
static inline bool p2_has_it(enum p2_trigger trigger)
{
    return trigger <= P2_ON_LEAVE;
}

static inline bool p2_is_it(const char *name)
{
    return p2_span_is(p2_span_of(name), "it");
}

static inline bool p2_is_in(enum p2_keyword_id keyword, uint64_t set)
{
    return set & P2_BIT(keyword);
}

/* The values that a number may have. */
struct p2_domain {
    double low, high;
    const char *unit;                                         /* with a space before it */
    enum { P2_ANY, P2_POSITIVE, P2_WHOLE, P2_FRACTION } sort; /* a fraction runs from 0 to 1 */
};

struct p2_keyword {
    const char *name;
    const char *operands;                             /* as the manual shows them */
    size_t name_count;                                /* the operands begin with this many names */
    size_t number_count;                              /* and go on with this many numbers */
    bool more_points;                                 /* or more, in pairs */
    const struct p2_domain *first_pair, *second_pair; /* the second holds for any more */
};

/* In the order that they are written, which puts the commonest first. One word has several ids
 * where its range or field depends on the keyword: P2_THICKNESS is also spelt "radius". */
enum p2_option_id {
    P2_NAME,
    P2_RADIUS,
    P2_MASS,
    P2_VELOCITY,
    P2_BOUNCE,
    P2_FRICTION,
    P2_SPIN,
    P2_ANGLE,
    P2_THICKNESS,
    P2_OUTLINE_MASS,
    P2_PIVOT,
    P2_SHIFT,
    P2_ROLLING,
    P2_MAX_SPEED,
    P2_INERTIA,
    P2_BELT_SPEED,
    P2_BOOST,
    P2_LAYER,
    P2_HITS,
    P2_LENGTH,
    P2_LINK_LENGTH,
    P2_LINK_FROM,
    P2_LINK_TO,
    P2_TRAVEL,
    P2_GAP,
    P2_MIN_ANGLE,
    P2_MAX_ANGLE,
    P2_MIN_TRAVEL,
    P2_MAX_TRAVEL,
    P2_TURNING_SPEED,
    P2_SLIDING_SPEED,
    P2_MOTOR_TORQUE,
    P2_MOTOR_FORCE,
    P2_HINGE_STIFFNESS,
    P2_HINGE_DAMPING,
    P2_STIFFNESS,
    P2_DAMPING,
    P2_STRENGTH,
    P2_COLOR,
    P2_IS_FIXED,
    P2_IS_KNOT,
    P2_ATTRACTS,
    P2_IS_FILLED,
    P2_IS_GHOST,
    P2_IS_SLACK,
    P2_IS_HIDDEN,
    P2_IS_SENSOR,
    P2_IS_SINK,
    P2_IS_GOAL,
    P2_LINKS,
    P2_COLUMNS,
    P2_ROWS,
    P2_ROPE_PIN,
    P2_CLOTH_PIN,
    P2_PITCH,
    P2_SCATTER,
    P2_SEED,
    P2_FOR,
    P2_PERIOD,
    P2_ELAPSED,
    P2_BY,
    P2_FROM,
    P2_UNTIL,
    P2_FIRST,
    P2_FOLLOW,
    P2_WIDTH,
    P2_AGAINST,
    P2_GRAVITY,
    P2_FLOOR,
    P2_DRAG,
    P2_ATTRACTION,
    P2_WALLS,
    P2_WALL_BOUNCE,
    P2_WALL_FRICTION,
    P2_SLEEP,
    P2_RATE,
    P2_OPTION_COUNT
};

struct p2_option_set {
    uint64_t words[2]; /* a bit for each */
};

_Static_assert(P2_OPTION_COUNT <= 128, "a set holds every option");

static inline bool p2_has_option(struct p2_option_set set, size_t id)
{
    return set.words[id / 64] & P2_BIT(id % 64);
}

static inline bool p2_has_any_option(struct p2_option_set set)
{
    return set.words[0] | set.words[1];
}

static inline void p2_add_option(struct p2_option_set *set, size_t id)
{
    set->words[id / 64] |= P2_BIT(id % 64);
}

static inline void p2_drop_option(struct p2_option_set *set, size_t id)
{
    set->words[id / 64] &= ~P2_BIT(id % 64);
}

enum p2_rope_pin { P2_PIN_START, P2_PIN_END, P2_PIN_BOTH, P2_PIN_NEITHER };
enum p2_cloth_pin { P2_PIN_CORNERS, P2_PIN_TOP, P2_PIN_NOTHING };

/* All that options can say. */
struct p2_values {
    struct p2_option_set given; /* by the line or a default */
    phys2d_body body;
    phys2d_settings world;
    int64_t walls, pin, control;
    double links, columns, rows, pitch, scatter, seed, duration, period, elapsed;
    double from, until, first, width;
};

enum p2_option_type {
    P2_NUMBER,  /* a double */
    P2_PAIR,    /* a phys2d_vec */
    P2_INTEGER, /* an int64_t */
    P2_LAYERS,  /* a uint64_t: all, none, or some numbers as bits */
    P2_CHOICE,  /* an int64_t: which of `choices` */
    P2_SWITCH,  /* an int64_t: on or off */
    P2_SIDES,   /* an int64_t: on, off, or some of `choices` as bits */
    P2_FLAG,    /* the bit `mark` of the body's flags */
    P2_ROLE,    /* `mark` as the body's role */
    P2_LABEL    /* the statement's `name` */
};

struct p2_option {
    const char *name;
    uint64_t keywords; /* the set that takes it */
    enum p2_option_type type;
    size_t offset; /* in struct p2_values */
    const struct p2_domain *range;
    const char *example;
    const char *const *choices; /* ended by NULL */
    double none;                /* what "none" stands for */
    uint16_t mark;              /* a pair with one sets that flag when it is given */
    uint16_t zero_mark;         /* a flag that tells a 0 from none, where 0 is in range */
    bool may_be_none;           /* it takes "none" for a value that is otherwise out of range */
};

extern const struct p2_keyword P2_KEYWORDS[P2_KEYWORD_COUNT];
extern const struct p2_option P2_OPTIONS[P2_OPTION_COUNT];
extern const struct p2_domain P2_TIME_RANGE, P2_INTERVAL_RANGE, P2_TALLY_RANGE, P2_ARC_RADIUS_RANGE,
    P2_ARC_ANGLE_RANGE;
extern const char *const P2_WALL_NAMES[], *const P2_KEY_NAMES[], *const P2_TRIGGER_NAMES[];
extern const char *const P2_TRIGGER_OPERANDS[]; /* as the manual shows them */

/* How many of a keyword's names are those of bodies that it joins or acts on. */
static inline size_t p2_body_target_count(enum p2_keyword_id keyword)
{
    return p2_is_in(keyword, P2_BODIES | P2_BODY_VERBS) ? P2_KEYWORDS[keyword].name_count : 0;
}

/* For a word that they do not know, these return P2_KEYWORD_COUNT, P2_OPTION_COUNT and -1. */
enum p2_keyword_id p2_find_keyword(struct p2_span word);
enum p2_option_id p2_find_option(struct p2_span word, uint64_t keywords);
int p2_find_choice(struct p2_span word, const char *const *choices);

/* What a keyword's options are before any line has set them. */
struct p2_values p2_standard_values(enum p2_keyword_id keyword);

/* The radius of an outline that was given none. */
double p2_standard_thickness(const phys2d_body *outline);

static inline void *p2_field(const struct p2_values *values, const struct p2_option *option)
{
    return (char *)values + option->offset;
}

#endif
