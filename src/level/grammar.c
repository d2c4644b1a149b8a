#include "level/grammar.h"

#include <math.h>

#define EITHER_SIGN(limit) -(limit), (limit)

static const struct p2_domain PLACE = {EITHER_SIGN(PHYS2D_MAX_COORDINATE), " m", P2_ANY};
static const struct p2_domain LENGTH = {0, PHYS2D_MAX_COORDINATE, " m", P2_POSITIVE};
static const struct p2_domain RADIUS = {PHYS2D_MIN_RADIUS, PHYS2D_MAX_RADIUS, " m", P2_POSITIVE};
static const struct p2_domain THICKNESS = {0, PHYS2D_MAX_RADIUS, " m", P2_ANY};
static const struct p2_domain MASS = {PHYS2D_MIN_MASS, PHYS2D_MAX_MASS, " kg", P2_POSITIVE};
static const struct p2_domain VELOCITY = {EITHER_SIGN(PHYS2D_MAX_SPEED), " m/s", P2_ANY};
static const struct p2_domain SPEED = {0, PHYS2D_MAX_SPEED, " m/s", P2_ANY};
static const struct p2_domain SPEED_CAP = {0, PHYS2D_MAX_SPEED, " m/s", P2_POSITIVE};
static const struct p2_domain SPIN = {EITHER_SIGN(PHYS2D_MAX_SPIN), " rad/s", P2_ANY};
static const struct p2_domain ANGLE = {EITHER_SIGN(PHYS2D_MAX_ANGLE), " rad", P2_ANY};
static const struct p2_domain GRAVITY = {EITHER_SIGN(PHYS2D_MAX_GRAVITY), " m/s^2", P2_ANY};
static const struct p2_domain FORCE = {EITHER_SIGN(PHYS2D_MAX_FORCE), " N", P2_ANY};
static const struct p2_domain IMPULSE = {EITHER_SIGN(PHYS2D_MAX_FORCE), " N s", P2_ANY};
static const struct p2_domain STRENGTH = {0, PHYS2D_MAX_FORCE, " N", P2_POSITIVE};
static const struct p2_domain STIFFNESS = {0, PHYS2D_MAX_FORCE, " N/m", P2_POSITIVE};
static const struct p2_domain DAMPING = {0, PHYS2D_MAX_FORCE, " N s/m", P2_ANY};
static const struct p2_domain REST_LENGTH = {0, PHYS2D_MAX_COORDINATE, " m", P2_ANY};
static const struct p2_domain THRUST = {0, PHYS2D_MAX_FORCE, " N", P2_ANY};
static const struct p2_domain TORQUE = {0, PHYS2D_MAX_FORCE, " N m", P2_ANY};
static const struct p2_domain TORSION = {0, PHYS2D_MAX_FORCE, " N m/rad", P2_POSITIVE};
static const struct p2_domain TURN_DAMPING = {0, PHYS2D_MAX_FORCE, " N m s/rad", P2_ANY};
static const struct p2_domain FRICTION = {0, PHYS2D_MAX_FRICTION, "", P2_ANY};
static const struct p2_domain FRACTION = {0, 1, "", P2_FRACTION};
static const struct p2_domain INERTIA = {PHYS2D_MIN_INERTIA, PHYS2D_MAX_INERTIA, "", P2_POSITIVE};
static const struct p2_domain ATTRACTION = {EITHER_SIGN(PHYS2D_MAX_ATTRACTION), "", P2_ANY};
static const struct p2_domain LAYER = {1, PHYS2D_MAX_LAYER, "", P2_WHOLE};
static const struct p2_domain RATE = {PHYS2D_MIN_RATE, PHYS2D_MAX_RATE, " Hz", P2_POSITIVE};
static const struct p2_domain COUNT = {1, PHYS2D_MAX_BODIES, "", P2_WHOLE};
static const struct p2_domain KNOTS = {2, PHYS2D_MAX_BODIES, "", P2_WHOLE};
static const struct p2_domain SEED = {0, 1e15, "", P2_WHOLE};
static const struct p2_domain DURATION = {0, P2_MAX_TIME, " s", P2_POSITIVE};
static const struct p2_domain START = {EITHER_SIGN(P2_MAX_TIME), " s", P2_ANY};
static const struct p2_domain MEMBER = {0, P2_MAX_MEMBER, "", P2_WHOLE};
const struct p2_domain P2_INTERVAL_RANGE = {1.0 / PHYS2D_MAX_RATE, P2_MAX_TIME, " s", P2_POSITIVE};
const struct p2_domain P2_TALLY_RANGE = {EITHER_SIGN(1e15), "", P2_ANY};
const struct p2_domain P2_ARC_RADIUS_RANGE = {PHYS2D_MIN_RADIUS, PHYS2D_MAX_RADIUS, " m",
                                              P2_POSITIVE};
const struct p2_domain P2_ARC_ANGLE_RANGE = {EITHER_SIGN(PHYS2D_MAX_ARC_ANGLE), " rad", P2_ANY};
const struct p2_domain P2_TIME_RANGE = {0, P2_MAX_TIME, " s", P2_ANY};

static const char *const COLORS[] = {"none",    "red",  "green", "yellow", "blue",
                                     "magenta", "cyan", "white", "grey",   NULL};
static const char *const ROPE_PINS[] = {"start", "end", "both", "none", NULL};
static const char *const CLOTH_PINS[] = {"corners", "top", "none", NULL};
static const char *const CONTROLS[] = {"steer", "push", "drive", "shot", "none", NULL};
const char *const P2_WALL_NAMES[] = {"left", "right", "bottom", "top", NULL};

/* clang-format off */
const char *const P2_TRIGGER_NAMES[]    = {"hit",   "enter",      "leave",      "press", "release", "count", NULL};
const char *const P2_TRIGGER_OPERANDS[] = {"A [B]", "SENSOR [A]", "SENSOR [A]", "KEY",   "KEY",     "NAME N"};

/* The keys q and r are the program's. */
const char *const P2_KEY_NAMES[] = {
    "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "s", "t", "u",
    "v", "w", "x", "y", "z", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9",
    "left", "right", "up", "down", "enter", NULL};

const struct p2_keyword P2_KEYWORDS[P2_KEYWORD_COUNT] = {
    [P2_BALL]         = {"ball",     "X Y",              0, 2, false, &PLACE,    NULL},
    [P2_SEGMENT]      = {"segment",  "X1 Y1 X2 Y2",      0, 4, false, &PLACE,    &PLACE},
    [P2_CHAIN]        = {"chain",    "X Y X Y ...",      0, 4, true,  &PLACE,    &PLACE},
    [P2_POLYGON]      = {"polygon",  "X Y X Y X Y ...",  0, 6, true,  &PLACE,    &PLACE},
    [P2_LINK]         = {"link",     "A B",              2, 0, false, NULL,      NULL},
    [P2_HINGE]        = {"hinge",    "A [B] X Y",        2, 2, false, &PLACE,    NULL},
    [P2_SLIDER]       = {"slider",   "A [B] DX DY",      2, 2, false, &PLACE,    NULL},
    [P2_WELD]         = {"weld",     "A [B]",            2, 0, false, NULL,      NULL},
    [P2_ARC]          = {"arc",      "X Y R [FROM TO]",  0, 2, false, &PLACE,    NULL},
    [P2_ROPE]         = {"rope",     "X Y X Y ...",      0, 4, true,  &PLACE,    &PLACE},
    [P2_CLOTH]        = {"cloth",    "X Y W H",          0, 4, false, &PLACE,    &LENGTH},
    [P2_GRID]         = {"grid",     "X Y COLUMNS ROWS", 0, 4, false, &PLACE,    &COUNT},
    [P2_MAP]          = {"map",      "",                 0, 0, false, NULL,      NULL},
    [P2_WORLD]        = {"world",    "W H",              0, 2, false, &LENGTH,   NULL},
    [P2_AT]           = {"at",       "TIME ACTION",      0, 0, false, NULL,      NULL},
    [P2_TITLE]        = {"title",    "TEXT",             0, 0, false, NULL,      NULL},
    [P2_ABOUT]        = {"about",    "TEXT",             0, 0, false, NULL,      NULL},
    [P2_DEFAULT]      = {"default",  "KEYWORD OPTIONS",  0, 0, false, NULL,      NULL},
    [P2_EVERY]        = {"every",    "S do ACTION",      0, 0, false, NULL,      NULL},
    [P2_ON]           = {"on",       "EVENT do ACTION",  0, 0, false, NULL,      NULL},
    [P2_COUNTER]      = {"counter",  "NAME [START]",     1, 1, false, NULL,      NULL},
    [P2_VIEW]         = {"view",     "",                 0, 0, false, NULL,      NULL},
    [P2_SCENE_LABEL]  = {"label",    "X Y TEXT",         0, 2, false, &PLACE,    NULL},
    [P2_NEXT]         = {"next",     "LEVEL",            0, 0, false, NULL,      NULL},
    [P2_PLOT]         = {"plot",     "SUBJECT QUANTITY", 2, 0, false, NULL,      NULL},
    [P2_HISTOGRAM]    = {"histogram", "GROUP QUANTITY",  2, 0, false, NULL,      NULL},
    [P2_SELECT]       = {"select",   "NAME",             1, 0, false, NULL,      NULL},
    [P2_PUSH_BODY]    = {"push",     "NAME FX FY",       1, 2, false, &FORCE,    NULL},
    [P2_DRIVE]        = {"drive",    "NAME FX FY",       1, 2, false, &FORCE,    NULL},
    [P2_KICK]         = {"kick",     "NAME JX JY",       1, 2, false, &IMPULSE,  NULL},
    [P2_SET_VELOCITY] = {"velocity", "NAME VX VY",       1, 2, false, &VELOCITY, NULL},
    [P2_MOVE]         = {"move",     "NAME X Y",         1, 2, false, &PLACE,    NULL},
    [P2_SET]          = {"set",      "NAME OPTIONS",     1, 0, false, NULL,      NULL},
    [P2_REMOVE]       = {"remove",   "NAME",             1, 0, false, NULL,      NULL},
    [P2_ADD_COUNT]    = {"count",    "NAME N",           1, 1, false, NULL,      NULL},
    [P2_SAY]          = {"say",      "TEXT",             0, 0, false, NULL,      NULL},
    [P2_WIN]          = {"win",      "[TEXT]",           0, 0, false, NULL,      NULL},
    [P2_LOSE]         = {"lose",     "[TEXT]",           0, 0, false, NULL,      NULL},
    [P2_PRESS]        = {"press",    "KEY",              1, 0, false, NULL,      NULL},
    [P2_RELEASE]      = {"release",  "KEY",              1, 0, false, NULL,      NULL},
};

#define BALLS    P2_BALL_LIKE
#define OUTLINES P2_OUTLINE_LIKE
#define STRAIGHT (OUTLINES & ~P2_BIT(P2_ARC))
#define RIGID    (BALLS | OUTLINES)
#define MESHES   P2_MESHES
#define LINK     P2_BIT(P2_LINK)
#define LAYERED  (RIGID | MESHES | LINK)
#define HINGE    P2_BIT(P2_HINGE)
#define SLIDER   P2_BIT(P2_SLIDER)
#define ROPE     P2_BIT(P2_ROPE)
#define CLOTH    P2_BIT(P2_CLOTH)
#define GRID     P2_BIT(P2_GRID)
#define WORLD    P2_BIT(P2_WORLD)
#define SELECT   P2_BIT(P2_SELECT)
#define SET      P2_BIT(P2_SET)
#define VIEW     P2_BIT(P2_VIEW)
#define PERIODIC (P2_BIT(P2_PUSH_BODY) | P2_BIT(P2_SET_VELOCITY))
#define LASTING  (PERIODIC | P2_BIT(P2_DRIVE))

#define FIELD(member) offsetof(struct p2_values, member)
#define NUMBER(member, limits, sample) P2_NUMBER, FIELD(member), &(limits), .example = (sample)
#define PAIR(member, limits, sample)   P2_PAIR, FIELD(member), &(limits), .example = (sample)
#define CHOICE(member, words, sample)  P2_CHOICE, FIELD(member), .example = (sample), .choices = (words)
#define OR_NONE .may_be_none = true
#define NONE_IS(value) OR_NONE, .none = (value)

const struct p2_option P2_OPTIONS[P2_OPTION_COUNT] = {
    [P2_NAME]          = {"name",      P2_BODIES,             P2_LABEL, .example = "cue"},
    [P2_RADIUS]        = {"radius",    BALLS | MESHES,        NUMBER(body.radius, RADIUS, "0.2")},
    [P2_MASS]          = {"mass",      BALLS | MESHES | SET,  NUMBER(body.mass, MASS, "2")},
    [P2_VELOCITY]      = {"velocity",  RIGID | SET,           PAIR(body.velocity, VELOCITY, "2,0")},
    [P2_BOUNCE]        = {"bounce",    RIGID | MESHES | SET,  NUMBER(body.bounce, FRACTION, "0.5")},
    [P2_FRICTION]      = {"friction",  RIGID | MESHES | SET,  NUMBER(body.friction, FRICTION, "0.5")},
    [P2_SPIN]          = {"spin",      RIGID | SET,           NUMBER(body.spin, SPIN, "3")},
    [P2_ANGLE]         = {"angle", RIGID | P2_JOINTS | SET,   NUMBER(body.angle, ANGLE, "1.57")},
    [P2_THICKNESS]     = {"radius",    OUTLINES | LINK | SET, NUMBER(body.radius, THICKNESS, "0.1")},
    [P2_OUTLINE_MASS]  = {"mass",      STRAIGHT,              NUMBER(body.mass, MASS, "2"), OR_NONE},
    [P2_PIVOT]         = {"pivot",     STRAIGHT,              PAIR(body.pivot, PLACE, "4,3"),
                                                              .mark = PHYS2D_PIVOTED, OR_NONE},
    [P2_SHIFT]         = {"shift",     OUTLINES,              PAIR(body.shift, PLACE, "1,0")},
    [P2_ROLLING]       = {"rolling",   BALLS | SET,           NUMBER(body.rolling, FRICTION, "0.02")},
    [P2_MAX_SPEED]     = {"max-speed", BALLS | SET,           NUMBER(body.max_speed, SPEED_CAP, "10"), OR_NONE},
    [P2_INERTIA]       = {"inertia",   BALLS | SET,           NUMBER(body.inertia, INERTIA, "0.4")},
    [P2_BELT_SPEED]    = {"belt",      OUTLINES | SET,        NUMBER(body.belt, VELOCITY, "2")},
    [P2_BOOST]         = {"boost",     RIGID | SET,           NUMBER(body.boost, SPEED, "5")},
    [P2_LAYER]         = {"layer",     LAYERED | SET,         P2_INTEGER, FIELD(body.layer), &LAYER, .example = "2"},
    [P2_HITS]          = {"hits",      LAYERED | SET,         P2_LAYERS, FIELD(body.hits), &LAYER, .example = "1,3"},
    [P2_LENGTH]        = {"length",    ROPE,                  NUMBER(body.length, LENGTH, "3"), OR_NONE},
    [P2_LINK_LENGTH]   = {"length",    LINK | SET,            NUMBER(body.length, REST_LENGTH, "3"), OR_NONE,
                                                              .zero_mark = PHYS2D_ZERO_LENGTH},
    [P2_LINK_FROM]     = {"from",      LINK,                  PAIR(body.from, PLACE, "4,3"), .mark = PHYS2D_ANCHORED},
    [P2_LINK_TO]       = {"to",        LINK,                  PAIR(body.to, PLACE, "4,3"), .mark = PHYS2D_ANCHORED},
    [P2_TRAVEL]        = {"travel",    SLIDER,                NUMBER(body.travel, PLACE, "0.5")},
    [P2_GAP]           = {"gap",       P2_JOINTS,             PAIR(body.gap, PLACE, "0.001,0")},
    [P2_MIN_ANGLE]     = {"min",       HINGE | SET,           NUMBER(body.min, ANGLE, "-0.5"), NONE_IS(-INFINITY)},
    [P2_MAX_ANGLE]     = {"max",       HINGE | SET,           NUMBER(body.max, ANGLE, "0.5"), NONE_IS(INFINITY)},
    [P2_MIN_TRAVEL]    = {"min",       SLIDER,                NUMBER(body.min, PLACE, "-0.5"), NONE_IS(-INFINITY)},
    [P2_MAX_TRAVEL]    = {"max",       SLIDER,                NUMBER(body.max, PLACE, "0.5"), NONE_IS(INFINITY)},
    [P2_TURNING_SPEED] = {"speed",     HINGE | SET,           NUMBER(body.speed, SPIN, "3")},
    [P2_SLIDING_SPEED] = {"speed",     SLIDER,                NUMBER(body.speed, VELOCITY, "1")},
    [P2_MOTOR_TORQUE]  = {"torque",    HINGE | SET,           NUMBER(body.max_torque, TORQUE, "20")},
    [P2_MOTOR_FORCE]   = {"force",     SLIDER | SET,          NUMBER(body.max_force, THRUST, "20")},
    [P2_HINGE_STIFFNESS] = {"stiffness", HINGE,               NUMBER(body.stiffness, TORSION, "40"), OR_NONE},
    [P2_HINGE_DAMPING] = {"damping",   HINGE,                 NUMBER(body.damping, TURN_DAMPING, "0.5")},
    [P2_STIFFNESS]     = {"stiffness", LINK | SLIDER | SET,   NUMBER(body.stiffness, STIFFNESS, "40"), OR_NONE},
    [P2_DAMPING]       = {"damping",   LINK | SLIDER | SET,   NUMBER(body.damping, DAMPING, "0.5")},
    [P2_STRENGTH]      = {"strength", P2_JOINING | MESHES | SET, NUMBER(body.strength, STRENGTH, "200"), OR_NONE},
    [P2_COLOR]         = {"color",     P2_BODIES | SET,       CHOICE(body.color, COLORS, "red")},
    [P2_IS_FIXED]      = {"fixed",     BALLS,                 P2_FLAG, .mark = PHYS2D_FIXED},
    [P2_IS_KNOT]       = {"knot",      BALLS,                 P2_FLAG, .mark = PHYS2D_KNOT},
    [P2_ATTRACTS]      = {"attracts",  BALLS,                 P2_FLAG, .mark = PHYS2D_ATTRACTS},
    [P2_IS_FILLED]     = {"filled",    P2_BIT(P2_POLYGON),    P2_FLAG, .mark = PHYS2D_FILLED},
    [P2_IS_GHOST]      = {"ghost",     LINK,                  P2_FLAG, .mark = PHYS2D_GHOST},
    [P2_IS_SLACK]      = {"slack",     LINK,                  P2_FLAG, .mark = PHYS2D_SLACK},
    [P2_IS_HIDDEN]     = {"hidden",    P2_BODIES,             P2_FLAG, .mark = PHYS2D_HIDDEN},
    [P2_IS_SENSOR]     = {"sensor",    RIGID,                 P2_ROLE, .mark = PHYS2D_SENSOR},
    [P2_IS_SINK]       = {"sink",      RIGID,                 P2_ROLE, .mark = PHYS2D_SINK},
    [P2_IS_GOAL]       = {"goal",      RIGID,                 P2_ROLE, .mark = PHYS2D_GOAL},
    [P2_LINKS]         = {"links",     ROPE,                  NUMBER(links, COUNT, "20")},
    [P2_COLUMNS]       = {"columns",   CLOTH,                 NUMBER(columns, KNOTS, "12")},
    [P2_ROWS]          = {"rows",      CLOTH,                 NUMBER(rows, KNOTS, "8")},
    [P2_ROPE_PIN]      = {"pin",       ROPE,                  CHOICE(pin, ROPE_PINS, "both")},
    [P2_CLOTH_PIN]     = {"pin",       CLOTH,                 CHOICE(pin, CLOTH_PINS, "top")},
    [P2_PITCH]         = {"pitch",     GRID,                  NUMBER(pitch, LENGTH, "1.5")},
    [P2_SCATTER]       = {"scatter",   GRID,                  NUMBER(scatter, SPEED, "2")},
    [P2_SEED]          = {"seed",      GRID,                  NUMBER(seed, SEED, "7")},
    [P2_FOR]           = {"for",       LASTING,               NUMBER(duration, DURATION, "1.5")},
    [P2_PERIOD]        = {"period",    PERIODIC,              NUMBER(period, P2_INTERVAL_RANGE, "2")},
    [P2_ELAPSED]       = {"elapsed",   PERIODIC,              NUMBER(elapsed, P2_TIME_RANGE, "0.5")},
    [P2_BY]            = {"by",        SELECT,                CHOICE(control, CONTROLS, "push")},
    [P2_FROM]          = {"from",      P2_RULES,              NUMBER(from, START, "1")},
    [P2_UNTIL]         = {"until",     P2_RULES,              NUMBER(until, START, "10")},
    [P2_FIRST]         = {"first",     P2_RULES,              NUMBER(first, MEMBER, "1")},
    [P2_FOLLOW]        = {"follow",    VIEW,                  P2_FLAG, .mark = P2_FOLLOWS},
    [P2_WIDTH]         = {"width",     VIEW,                  NUMBER(width, LENGTH, "20")},
    [P2_AGAINST]       = {"against",   P2_BIT(P2_PLOT),       P2_LABEL, .example = "x"},
    [P2_GRAVITY]       = {"gravity",   WORLD,                 PAIR(world.gravity, GRAVITY, "0,-9.81")},
    [P2_FLOOR]         = {"floor",     WORLD,                 NUMBER(world.floor, FRICTION, "0.2")},
    [P2_DRAG]          = {"drag",      WORLD,                 NUMBER(world.drag, FRICTION, "0.01")},
    [P2_ATTRACTION]    = {"attraction", WORLD,                NUMBER(world.attraction, ATTRACTION, "1")},
    [P2_WALLS]         = {"walls",     WORLD,                 P2_SIDES, FIELD(walls), .example = "off",
                                                              .choices = P2_WALL_NAMES},
    [P2_WALL_BOUNCE]   = {"bounce",    WORLD,                 NUMBER(world.bounce, FRACTION, "0.5")},
    [P2_WALL_FRICTION] = {"friction",  WORLD,                 NUMBER(world.friction, FRICTION, "0.5")},
    [P2_SLEEP]         = {"sleep",     WORLD,                 P2_SWITCH, FIELD(world.sleep), .example = "off"},
    [P2_RATE]          = {"rate",      WORLD,                 NUMBER(world.rate, RATE, "120")},
};
/* clang-format on */

static struct p2_span respell(struct p2_span word)
{
    if (p2_span_is(word, "colour"))
        return p2_span_of("color");
    return p2_span_is(word, "gray") ? p2_span_of("grey") : word;
}

enum p2_keyword_id p2_find_keyword(struct p2_span word)
{
    enum p2_keyword_id id = 0;
    while (id < P2_KEYWORD_COUNT && !p2_span_is(word, P2_KEYWORDS[id].name))
        id++;
    return id;
}

enum p2_option_id p2_find_option(struct p2_span word, uint64_t keywords)
{
    int first = word.at < word.end ? p2_lower(*word.at) : 0;
    word = first == 'c' ? respell(word) : word;
    for (const struct p2_option *option = P2_OPTIONS; option < P2_OPTIONS + P2_OPTION_COUNT;
         option++)
        if (option->name[0] == first && (option->keywords & keywords) &&
            p2_span_is(word, option->name))
            return (enum p2_option_id)(option - P2_OPTIONS);
    return P2_OPTION_COUNT;
}

int p2_find_choice(struct p2_span word, const char *const *choices)
{
    word = respell(word);
    for (int i = 0; choices[i]; i++)
        if (p2_span_is(word, choices[i]))
            return i;
    return -1;
}

static phys2d_kind kind_spawned_by(enum p2_keyword_id keyword)
{
    _Static_assert((int)P2_POLYGON == PHYS2D_POLYGON && (int)P2_ARC == PHYS2D_ARC,
                   "the first keywords are the kinds of body");
    if (keyword <= P2_ARC)
        return (phys2d_kind)keyword;
    return keyword == P2_MAP ? PHYS2D_SEGMENT : PHYS2D_BALL;
}

struct p2_values p2_standard_values(enum p2_keyword_id keyword)
{
    struct p2_values values = {.body = phys2d_body_of(kind_spawned_by(keyword)),
                               .world = phys2d_settings_of(1, 1),
                               .walls = P2_ALL_WALLS,
                               .links = 20,
                               .columns = 12,
                               .rows = 8,
                               .seed = 1};
    if (p2_is_in(keyword, P2_MESHES))
        values.body.bounce = 0;
    return values;
}

double p2_standard_thickness(const phys2d_body *outline)
{
    return outline->mass > 0 && !(outline->flags & PHYS2D_FILLED) ? 0.05 : 0;
}
