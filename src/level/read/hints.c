#include "level/read/hints.h"
#include "base/array.h"
#include "level/decimal.h"
#include "level/measure/quantities.h"
#include "level/read/words.h"

enum { LONGEST_COMPARED = 40, LIST_SIZE = 240 };

/* What people call things before they have read the manual. */
static const struct {
    const char *word, *meant;
} SYNONYMS[] = {
    {"circle", "ball"},        {"disc", "ball"},
    {"disk", "ball"},          {"line", "segment"},
    {"wall", "segment"},       {"box", "polygon"},
    {"rectangle", "polygon"},  {"rect", "polygon"},
    {"spring", "link"},        {"impulse", "kick"},
    {"force", "push"},         {"delete", "remove"},
    {"r", "radius"},           {"size", "radius"},
    {"diameter", "radius"},    {"m", "mass"},
    {"weight", "mass"},        {"v", "velocity"},
    {"vx", "velocity"},        {"vy", "velocity"},
    {"speed", "velocity"},     {"e", "bounce"},
    {"restitution", "bounce"}, {"elasticity", "bounce"},
    {"mu", "friction"},        {"static", "fixed"},
    {"g", "gravity"},          {"k", "stiffness"},
    {"duration", "for"},       {"when", "on"},
    {"collide", "hit"},        {"touch", "hit"},
    {"exit", "leave"},         {"key", "press"},
    {"graph", "plot"},         {"camera", "view"},
    {"print", "say"},          {"score", "count"},
    {"revolute", "hinge"},     {"joint", "hinge"},
    {"axle", "hinge"},         {"prismatic", "slider"},
    {"glue", "weld"},          {"lower", "min"},
    {"upper", "max"},          {"motor", "speed"},
    {"thickness", "radius"},   {"width", "radius"},
};

static unsigned min(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

/* Counts insertions, deletions, substitutions and transpositions. */
static unsigned edit_distance(const char *a, size_t a_size, const char *b, size_t b_size)
{
    unsigned rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t i = 0; i <= a_size; i++) {
        unsigned *row = rows[i % 3], *above = rows[(i + 2) % 3], *higher = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_size; j++) {
            row[j] = (unsigned)(i + j);
            if (i == 0 || j == 0)
                continue;
            row[j] = min(min(above[j], row[j - 1]) + 1,
                         above[j - 1] + (p2_lower(a[i - 1]) != p2_lower(b[j - 1])));
            if (i > 1 && j > 1 && p2_lower(a[i - 1]) == p2_lower(b[j - 2]) &&
                p2_lower(a[i - 2]) == p2_lower(b[j - 1]))
                row[j] = min(row[j], higher[j - 2] + 1);
        }
    }
    return rows[a_size % 3][b_size];
}

unsigned p2_edit_distance(struct p2_span word, const char *known)
{
    size_t size = p2_span_size(word), known_size = strlen(known);
    if (size > LONGEST_COMPARED || known_size > LONGEST_COMPARED)
        return P2_UNLIKE;
    size_t shorter = size < known_size ? size : known_size;
    unsigned distance = edit_distance(word.at, size, known, known_size);
    bool abbreviates = shorter >= 3 && edit_distance(word.at, shorter, known, shorter) == 0;
    return abbreviates || (distance <= (known_size + 2) / 3 && distance < size) ? distance
                                                                                : P2_UNLIKE;
}

/* The words that could have stood in a place, and the nearest of them to the one that does. */
struct candidates {
    struct p2_span word;
    const char *nearest;
    unsigned distance;
    char list[LIST_SIZE];
};

static void consider(struct candidates *candidates, const char *known)
{
    unsigned distance = p2_edit_distance(candidates->word, known);
    for (size_t i = 0; i < P2_COUNT(SYNONYMS); i++)
        if (p2_span_is(candidates->word, SYNONYMS[i].word) && !strcmp(known, SYNONYMS[i].meant))
            distance = 0;
    if (distance < (candidates->nearest ? candidates->distance : P2_UNLIKE)) {
        candidates->nearest = known;
        candidates->distance = distance;
    }
    size_t used = strlen(candidates->list);
    (void)snprintf(candidates->list + used, LIST_SIZE - used, "%s%s", used ? ", " : "", known);
}

static struct candidates keywords_among(struct p2_span word, uint64_t set)
{
    struct candidates candidates = {.word = word};
    for (enum p2_keyword_id id = 0; id < P2_KEYWORD_COUNT; id++)
        if (p2_is_in(id, set))
            consider(&candidates, P2_KEYWORDS[id].name);
    return candidates;
}

static bool holds_a_control(struct p2_span word)
{
    for (int i = 0; i < LONGEST_COMPARED && word.at < word.end; i++) {
        uint32_t code = p2_take_character(&word);
        if (p2_showable(code) != code)
            return true;
    }
    return false;
}

static bool fail_unknown(struct p2_report *report, const struct candidates *candidates,
                         const char *what, const char *owner)
{
    struct p2_span word = candidates->word;
    if (holds_a_control(word))
        return p2_fail(
            report, word.at,
            "%s holds a control character, shown here as ?: delete it, or type the line again",
            p2_quote(word).text);
    if (candidates->nearest)
        return p2_fail(report, word.at, "%s is not %s%s: did you mean \"%s\"?", p2_quote(word).text,
                       what, owner, candidates->nearest);
    return p2_fail(report, word.at, "%s is not %s%s: write one of %s", p2_quote(word).text, what,
                   owner, candidates->list);
}

const char *p2_unit_remedy(struct p2_span word)
{
    static const char *const angles[] = {"deg", "degrees", "\xc2\xb0", NULL};
    static const char *const units[] = {
        "m", "cm",  "mm",  "km",   "kg",          "g",    "s",     "ms",  "sec",   "seconds",
        "n", "n/m", "m/s", "km/h", "m/s\xc2\xb2", "m/s2", "m/s^2", "rad", "rad/s", NULL};
    if (p2_find_choice(word, angles) >= 0)
        return "write radians, which are degrees times 0.0174533";
    return p2_find_choice(word, units) >= 0 ? P2_NO_UNIT : NULL;
}

static struct p2_words words_after(struct p2_span line, struct p2_span word)
{
    return p2_words_of((struct p2_span){word.end, line.end});
}

/* A unit follows a number. The m of "m=2" and "m 2" is meant as an option. */
static bool is_unit(struct p2_span line, struct p2_span word)
{
    if (!p2_unit_remedy(word))
        return false;
    struct p2_words words = p2_words_of(line);
    bool follows_number = false;
    while (p2_more_words(&words) && words.word.at < word.at)
        follows_number = p2_looks_numeric(p2_take_word(&words));
    words = words_after(line, word);
    return follows_number && !p2_take_equals(&words) && !p2_looks_numeric(words.word);
}

static bool fail_unit(struct p2_report *report, struct p2_span word)
{
    return p2_fail(report, word.at, "%s is a unit, and a number stands alone: %s",
                   p2_quote(word).text, p2_unit_remedy(word));
}

/* Why a line cannot begin with this word, if it belongs somewhere else; or NULL. */
static const char *misplaced_start(struct p2_span word)
{
    if (p2_is_in(p2_find_keyword(word), P2_VERBS))
        return "is an action, and needs a time: begin the line with \"at 0\" or a later time";
    if (p2_span_is(word, "end"))
        return "has no map above it: begin the picture with a line that says \"map\"";
    if (p2_find_option(word, P2_BIT(P2_WORLD)) < P2_OPTION_COUNT)
        return "is an option: put it on the line of its statement, as in "
               "\"world 16 9 gravity=0,-9.81\"";
    if (p2_find_option(word, P2_BODIES) < P2_OPTION_COUNT)
        return "is an option: put it on the line of its statement, as in \"ball 3 4 mass=2\"";
    if (p2_looks_numeric(word))
        return "cannot begin a statement: keep each on one line, with its keyword first";
    if (p2_span_size(word) > 4 && memcmp(word.at, "{\\rtf", 5) == 0)
        return "begins a rich-text document: save the level as plain text";
    if (*word.at == '/' || *word.at == '%')
        return "is not a statement: begin a comment with #";
    return NULL;
}

bool p2_fail_keyword(struct p2_report *report, struct p2_span word, uint64_t allowed)
{
    if (!report)
        return false;
    const char *what = allowed == P2_STATEMENTS ? "a statement"
                       : allowed == P2_ACTIONS  ? "an action"
                                                : "a statement that takes a default";
    struct candidates candidates = keywords_among(word, allowed);
    if (word.at == word.end)
        return p2_fail(report, word.at, "%s is missing here: write one of %s", what,
                       candidates.list);
    if (allowed == P2_ACTIONS && p2_span_is(word, "do"))
        return p2_fail(report, word.at, "%s stands only after a rule's event, and once: drop it",
                       p2_quote(word).text);
    if (allowed == P2_ACTIONS && p2_is_in(p2_find_keyword(word), P2_STATEMENTS))
        return p2_fail(report, word.at,
                       "%s is a statement, not an action: give it a line of its own in the level",
                       p2_quote(word).text);
    if (is_unit(report->line, word))
        return fail_unit(report, word);
    const char *reason = allowed == P2_STATEMENTS ? misplaced_start(word) : NULL;
    if (reason)
        return p2_fail(report, word.at, "%s %s", p2_quote(word).text, reason);
    return fail_unknown(report, &candidates, what, "");
}

/* The keywords that do take an option of this name, apart from set. */
static uint64_t takers_of(struct p2_span word)
{
    uint64_t takers = 0;
    for (enum p2_keyword_id id = 0; id < P2_KEYWORD_COUNT; id++)
        if (p2_find_option(word, P2_BIT(id)) < P2_OPTION_COUNT)
            takers |= P2_BIT(id);
    return takers & ~P2_BIT(P2_SET);
}

/* The option that a word is a value of, as red is of color; or that it begins with, before a colon
 * that stands for an equals sign. Stores the value. */
static const struct p2_option *option_behind(struct p2_span word, enum p2_keyword_id keyword,
                                             struct p2_span *value)
{
    struct p2_span key = p2_span_before(word, ':');
    enum p2_option_id id = p2_find_option(key, P2_BIT(keyword));
    if (id < P2_OPTION_COUNT && P2_OPTIONS[id].example) {
        double number = 0;
        *value = (struct p2_span){key.end + (key.end < word.end), word.end};
        if (P2_OPTIONS[id].type == P2_PAIR || !P2_OPTIONS[id].range ||
            p2_span_size(*value) > LONGEST_COMPARED || !p2_number_parse(*value, &number))
            *value = p2_span_of(P2_OPTIONS[id].example);
        return &P2_OPTIONS[id];
    }
    *value = word;
    for (const struct p2_option *option = P2_OPTIONS; option < P2_OPTIONS + P2_OPTION_COUNT;
         option++)
        if (p2_is_in(keyword, option->keywords) && option->choices &&
            p2_find_choice(word, option->choices) >= 0)
            return option;
    return NULL;
}

static bool begins_an_action(struct p2_span word)
{
    return p2_span_is(word, "and") || p2_span_is(word, "then") || p2_span_is(word, "do") ||
           (p2_is_in(p2_find_keyword(word), P2_VERBS) && !takers_of(word));
}

bool p2_fail_option(struct p2_report *report, struct p2_span word, enum p2_keyword_id keyword)
{
    if (!report)
        return false;
    if (is_unit(report->line, word))
        return fail_unit(report, word);
    if (p2_span_size(word) >= 2 && memcmp(word.at, "//", 2) == 0)
        return p2_fail(report, word.at, "%s is not an option: begin a comment with #",
                       p2_quote(word).text);
    const char *name = P2_KEYWORDS[keyword].name;
    struct p2_quoted quoted = p2_quote(word);
    struct candidates candidates = {.word = word};
    for (size_t i = 0; i < P2_OPTION_COUNT; i++)
        if (p2_is_in(keyword, P2_OPTIONS[i].keywords))
            consider(&candidates, P2_OPTIONS[i].name);

    if (p2_is_in(keyword, P2_ACTIONS) && begins_an_action(word))
        return p2_fail(report, word.at,
                       "%s is more than %s takes: give each action a line of its own, "
                       "with the same time or event",
                       quoted.text, name);
    if (!candidates.list[0])
        return p2_fail(report, word.at, "%s is more than %s takes: write just \"%s %s\"",
                       quoted.text, name, name, P2_KEYWORDS[keyword].operands);
    if (p2_looks_numeric(word))
        return p2_fail(report, word.at,
                       "the number %s belongs to no option: put the numbers of %s first, "
                       "and write each option as key=value",
                       quoted.text, name);
    struct p2_span value;
    const struct p2_option *meant = option_behind(word, keyword, &value);
    if (meant)
        return p2_fail(report, word.at, "%s is not written as key=value: write \"%s=%.*s\"",
                       quoted.text, meant->name, (int)p2_span_size(value), value.at);
    if (keyword == P2_SELECT)
        return p2_fail(report, word.at,
                       "%s is more than select takes: write just \"select NAME\", "
                       "or add one of by=steer, by=push, by=drive, by=shot and by=none",
                       quoted.text);
    if (p2_is_in(keyword, P2_OUTLINE_LIKE) && p2_span_is(word, "fixed"))
        return p2_fail(report, word.at, "a %s is fixed unless it has a mass: drop %s", name,
                       quoted.text);
    if (keyword == P2_SET && (takers_of(word) & P2_BODIES))
        return p2_fail(report, word.at,
                       "set cannot change %s: remove the body, and add another in its place",
                       quoted.text);
    if (keyword == P2_SET && p2_is_in(P2_WORLD, takers_of(word)))
        return p2_fail(report, word.at,
                       "%s cannot change during a run: write it on the line \"world\"",
                       quoted.text);
    if (takers_of(word) && !(candidates.nearest && candidates.distance == 0))
        return p2_fail(report, word.at, "%s is not an option of %s: drop it, or give it to %s",
                       quoted.text, name, keywords_among(word, takers_of(word)).list);
    bool is_mistyped = candidates.nearest && p2_span_is(words_after(report->line, word).word, "=");
    if (!is_mistyped && p2_is_in(p2_find_keyword(word), P2_STATEMENTS))
        return p2_fail(report, word.at, "%s is a statement: give it a line of its own",
                       quoted.text);
    return fail_unknown(report, &candidates, "an option of ", name);
}

bool p2_fail_choice(struct p2_report *report, struct p2_span word, const struct p2_option *option)
{
    struct candidates candidates = {.word = word};
    for (const char *const *choice = option->choices; *choice; choice++)
        consider(&candidates, *choice);
    return fail_unknown(report, &candidates, "a choice for ", option->name);
}

bool p2_fail_among(struct p2_report *report, struct p2_span word, const char *const *choices,
                   const char *what)
{
    struct candidates candidates = {.word = word};
    for (; *choices; choices++)
        consider(&candidates, *choices);
    if (word.at == word.end)
        return p2_fail(report, word.at, "%s is missing here: write one of %s", what,
                       candidates.list);
    return fail_unknown(report, &candidates, what, "");
}

bool p2_fail_quantity(struct p2_report *report, const char *name, const char *at, bool of_world)
{
    struct candidates candidates = {.word = p2_span_of(name)};
    for (const struct p2_quantity *quantity = P2_QUANTITIES; quantity->name; quantity++)
        if (p2_find_quantity(p2_span_of(quantity->name), of_world))
            consider(&candidates, quantity->name);
    const char *dot = strrchr(name, '.');
    if (of_world && dot && p2_find_quantity(p2_span_of(dot + 1), false))
        return p2_fail(report, at, "%s is not a counter: write a space in place of its last dot",
                       p2_quote_name(name).text);
    if (of_world)
        return p2_fail(report, at,
                       "%s is neither a counter nor one of %s: declare it with \"counter\", "
                       "or for a body add a quantity, as in \"plot cue x\"",
                       p2_quote_name(name).text, candidates.list);
    if (p2_find_quantity(candidates.word, true))
        return p2_fail(
            report, at,
            "%s is a quantity of the whole world: drop the body's name, or write one of %s",
            p2_quote_name(name).text, candidates.list);
    return p2_fail(report, at, "%s is not a quantity of a body: write one of %s",
                   p2_quote_name(name).text, candidates.list);
}

bool p2_fail_count(struct p2_report *report, const char *what, const char *usage,
                   struct p2_span numbers, size_t found, size_t wanted)
{
    const char *escape = p2_span_before(numbers, '\\').end;
    if (numbers.end - escape >= 2 && escape[1] == 'n')
        return p2_fail(report, numbers.at,
                       "the \\n in %s is no line break: give each statement a line of its own",
                       p2_quote(numbers).text);
    if (wanted == 0)
        return p2_fail(report, numbers.at, "%s takes no numbers, so %s is too much: write \"%s\"",
                       what, p2_quote(numbers).text, usage);
    char takes[P2_QUOTE_SIZE] = "its numbers in pairs";
    if (wanted != SIZE_MAX)
        (void)snprintf(takes, sizeof takes, "%zu number%s%s", wanted, wanted == 1 ? "" : "s",
                       strstr(usage, "...") ? " or more" : "");
    if (found == 0)
        return p2_fail(report, numbers.at, "%s takes %s, and has none: write \"%s\"", what, takes,
                       usage);
    if (found < wanted && wanted != SIZE_MAX)
        return p2_fail(report, numbers.at, "%s takes %s, but is given only %s: write \"%s\"", what,
                       takes, p2_quote(numbers).text, usage);
    if (p2_has_tight_comma(numbers))
        return p2_fail(report, numbers.at,
                       "%s takes %s, but is given %zu in %s: if that is a decimal comma, write a "
                       "point instead, as in 1.5",
                       what, takes, found, p2_quote(numbers).text);
    return p2_fail(report, numbers.at, "%s takes %s, but is given %zu in %s: write \"%s\"", what,
                   takes, found, p2_quote(numbers).text, usage);
}
