#include "level/read/parse.h"
#include "level/read/hints.h"
#include "level/read/options.h"
#include "level/read/parse_game.h"
#include "level/read/resolve_options.h"
#include "level/read/values.h"

enum { LABEL_SIZE = 32 };

static bool take_keyword(struct p2_parser *parser, uint64_t allowed, enum p2_keyword_id *keyword)
{
    struct p2_span word = p2_take_word(&parser->words);
    *keyword = p2_find_keyword(word);
    return p2_is_in(*keyword, allowed) || p2_fail_keyword(parser->report, word, allowed);
}

static bool parse_targets(struct p2_parser *parser, const struct p2_keyword *keyword)
{
    struct p2_statement *statement = parser->statement;
    for (size_t i = 0; i < keyword->name_count; i++) {
        struct p2_span word = parser->words.word;
        statement->target_at[i] = word.at;
        statement->targets[i][0] = '\0';
        if (i == 1 && p2_is_in(statement->keyword, P2_JOINTS) && !p2_at_name(&parser->words))
            break;
        if (word.at == word.end || p2_is_digit(*word.at) || p2_before_equals(&parser->words))
            return p2_fail_operand(parser, statement->keyword == P2_LINK ? "the names of two bodies"
                                                                         : "a body's name");
        if (!p2_parse_name(parser, keyword->name, statement->targets[i]))
            return false;
    }
    return true;
}

/* Names a number as the manual does: "ball's Y". */
static void label_number(const struct p2_keyword *keyword, size_t index, char label[LABEL_SIZE])
{
    struct p2_words operands = p2_words_of(p2_span_of(keyword->operands));
    for (size_t i = keyword->name_count + (keyword->more_points ? index % 2 : index); i > 0; i--)
        p2_take_word(&operands);
    (void)snprintf(label, LABEL_SIZE, "%s's %.*s", keyword->name, (int)p2_span_size(operands.word),
                   operands.word.at);
}

/* The label is only worth making for an error, so a bad number is parsed a second time. */
static bool parse_operand(struct p2_parser *parser, const struct p2_keyword *keyword, size_t index,
                          double *number)
{
    const struct p2_domain *range = index < 2 ? keyword->first_pair : keyword->second_pair;
    struct p2_parser trial = {.words = parser->words};
    if (p2_parse_number(&trial, range, "", number)) {
        parser->words = trial.words;
        return true;
    }
    char label[LABEL_SIZE];
    label_number(keyword, index, label);
    return p2_parse_number(parser, range, label, number);
}

/* While numbers are still wanted, a word that begins no option is taken for a bad one. */
static bool at_operand(const struct p2_parser *parser, size_t found)
{
    const struct p2_words *words = &parser->words;
    enum p2_keyword_id keyword = parser->statement->keyword;
    if (p2_looks_numeric(words->word))
        return true;
    return (found < P2_KEYWORDS[keyword].number_count || found % 2 == 1) && p2_more_words(words) &&
           !p2_before_equals(words) &&
           p2_find_option(words->word, P2_BIT(keyword)) == P2_OPTION_COUNT;
}

/* The option that a surplus number was most likely meant as. */
static const char *surplus_option(const struct p2_keyword *keyword)
{
    if (keyword == &P2_KEYWORDS[P2_LINK])
        return " length=L";
    return keyword == &P2_KEYWORDS[P2_BALL] ? " radius=R" : "";
}

/* Surplus numbers are the likelier fault, so they are reported before the range of any. */
static bool check_count(struct p2_parser *parser, const struct p2_keyword *keyword)
{
    struct p2_parser ahead = *parser;
    struct p2_span numbers;
    size_t found = p2_take_numeric(&ahead.words, &numbers);
    size_t wanted = keyword->number_count;
    bool fits = keyword->more_points ? found >= wanted && found % 2 == 0 : found == wanted;
    if (fits || ((found < wanted || keyword->more_points) && at_operand(&ahead, found)))
        return true;
    if (keyword == &P2_KEYWORDS[P2_SET] && found == 1)
        return p2_fail(parser->report, numbers.at,
                       "set takes no number: write \"set NAME OPTIONS\" for a body, or \"count "
                       "NAME N\" to add to a counter");
    char usage[LABEL_SIZE];
    (void)snprintf(usage, sizeof usage, "%s%s%s%s", keyword->name, *keyword->operands ? " " : "",
                   keyword->operands, found > wanted ? surplus_option(keyword) : "");
    return p2_fail_count(parser->report, keyword->name, usage, numbers, found,
                         keyword->more_points && found > wanted ? SIZE_MAX : wanted);
}

static bool parse_pairs(struct p2_parser *parser, const struct p2_keyword *keyword)
{
    struct p2_statement *statement = parser->statement;
    statement->pairs.count = 0;
    for (size_t found = 0;
         found < keyword->number_count || (keyword->more_points && at_operand(parser, found));
         found += 2) {
        phys2d_vec pair = {0, 0};
        if (!parse_operand(parser, keyword, found, &pair.x) ||
            !parse_operand(parser, keyword, found + 1, &pair.y))
            return false;
        if (statement->pairs.count == PHYS2D_MAX_POINTS)
            return p2_fail(parser->report, statement->keyword_at,
                           "this %s is past the limit of %d points: use fewer", keyword->name,
                           PHYS2D_MAX_POINTS);
        if (!P2_PUSH(statement->pairs, pair))
            return p2_fail_for_memory(parser->report);
    }
    return true;
}

/* Reports a body that is given its name before all its numbers, or a rope that is given two bodies
 * in their place. */
static bool check_no_name(const struct p2_parser *parser, const struct p2_keyword *keyword)
{
    struct p2_parser ahead = *parser;
    if (keyword->name_count > 0 || !p2_at_name(&ahead.words) || !at_operand(&ahead, 0))
        return true;
    struct p2_span name = p2_take_word(&ahead.words), numbers;
    if (keyword == &P2_KEYWORDS[P2_ROPE] && p2_at_name(&ahead.words))
        return p2_fail(parser->report, name.at,
                       "a rope takes points, and not bodies: lay it from one to the other with "
                       "pin=none, and hinge its end knots to them; or use a slack link");
    size_t found = p2_take_numeric(&ahead.words, &numbers);
    return found < keyword->number_count || found % 2 == 1 ||
           p2_fail(parser->report, name.at,
                   "%s takes its numbers first: write %s after them, with name= before it",
                   keyword->name, p2_quote(name).text);
}

/* Numbers are first parsed with no report, for speed. On failure they are parsed again for the
 * error. */
static bool parse_numbers(struct p2_parser *parser, const struct p2_keyword *keyword)
{
    struct p2_parser trial = *parser;
    trial.report = NULL;
    parser->statement->numbers_at = parser->words.word.at;
    if (!parse_pairs(&trial, keyword) || p2_looks_numeric(trial.words.word))
        return check_no_name(parser, keyword) && check_count(parser, keyword) &&
               parse_pairs(parser, keyword);
    parser->words = trial.words;
    return true;
}

static bool check_arc_angles(struct p2_parser *parser, const phys2d_body *arc, const char *at)
{
    if (arc->arc_from == arc->arc_to)
        return p2_fail(parser->report, at,
                       "this arc ends where it begins: change an angle, or drop both for a circle");
    return !p2_seem_degrees(arc->arc_from, arc->arc_to) ||
           p2_fail(parser->report, at, "these angles seem to be in degrees: %s",
                   p2_unit_remedy(p2_span_of("deg")));
}

/* An arc has a radius after its centre, and may have two angles. */
static bool parse_arc(struct p2_parser *parser, const struct p2_keyword *keyword)
{
    phys2d_body *arc = &parser->statement->values.body;
    struct p2_parser ahead = *parser;
    struct p2_span numbers;
    size_t found = p2_take_numeric(&ahead.words, &numbers);
    parser->statement->numbers_at = parser->words.word.at;
    if (found != 3 && found != 5 && (found > 5 || !at_operand(&ahead, 1)))
        return p2_fail_count(parser->report, keyword->name, "arc X Y R [FROM TO]", numbers, found,
                             found < 3 ? 3 : 5);
    if (!parse_pairs(parser, keyword) ||
        !p2_parse_number(parser, &P2_ARC_RADIUS_RANGE, "arc's R", &arc->arc_radius))
        return false;
    const char *at = parser->words.word.at;
    return found <= 3 ||
           (p2_parse_number(parser, &P2_ARC_ANGLE_RANGE, "arc's FROM", &arc->arc_from) &&
            p2_parse_number(parser, &P2_ARC_ANGLE_RANGE, "arc's TO", &arc->arc_to) &&
            check_arc_angles(parser, arc, at));
}

static void start_values(struct p2_parser *parser, enum p2_keyword_id keyword)
{
    struct p2_statement *statement = parser->statement;
    statement->own = (struct p2_option_set){0};
    statement->name[0] = '\0';
    if (parser->defaults && p2_is_in(keyword, P2_DEFAULTABLE))
        statement->values = parser->defaults->of[keyword];
    else
        statement->values = p2_standard_values(keyword);
}

static bool parse_operands(struct p2_parser *parser, struct p2_span after_keyword)
{
    struct p2_statement *statement = parser->statement;
    const struct p2_keyword *keyword = &P2_KEYWORDS[statement->keyword];
    start_values(parser, statement->keyword);
    if (!p2_is_in(statement->keyword, P2_DEFAULTABLE | P2_BODY_VERBS | P2_BIT(P2_VIEW)))
        return p2_parse_game_operands(parser, after_keyword);
    return parse_targets(parser, keyword) &&
           (statement->keyword == P2_ARC ? parse_arc(parser, keyword)
                                         : parse_numbers(parser, keyword)) &&
           p2_parse_options(parser, statement->keyword) &&
           p2_resolve_options(statement, parser->report);
}

static bool parse_action(struct p2_parser *parser)
{
    struct p2_span after_keyword = parser->words.rest;
    parser->statement->keyword_at = parser->words.word.at;
    return take_keyword(parser, P2_ACTIONS, &parser->statement->keyword) &&
           parse_operands(parser, after_keyword);
}

bool p2_parse_action(struct p2_parser *parser)
{
    parser->statement->timed = true;
    parser->statement->is_rule = false;
    return parse_action(parser);
}

static bool parse_rule(struct p2_parser *parser)
{
    struct p2_statement *statement = parser->statement;
    statement->is_rule = true;
    start_values(parser, statement->keyword);
    return p2_parse_rule_head(parser) && parse_action(parser);
}

static bool parse_timed(struct p2_parser *parser)
{
    struct p2_words ahead = parser->words;
    struct p2_span time;
    size_t found = p2_take_numeric(&ahead, &time);
    if (found > 1)
        return p2_fail_count(parser->report, "the time", "at TIME ACTION", time, found, 1);
    return p2_parse_number(parser, &P2_TIME_RANGE, "the time", &parser->statement->time) &&
           p2_parse_action(parser);
}

static bool parse_default(struct p2_parser *parser)
{
    struct p2_statement *statement = parser->statement;
    if (!take_keyword(parser, P2_DEFAULTABLE, &statement->defaulted))
        return false;
    statement->text = (struct p2_span){parser->words.word.at, parser->words.rest.end};
    start_values(parser, statement->defaulted);
    if (!p2_parse_options(parser, statement->defaulted))
        return false;
    if (p2_has_option(statement->own, P2_NAME))
        return p2_fail(parser->report, statement->option_at[P2_NAME],
                       "\"name\" cannot have a default, since no two bodies share one: "
                       "give it on the body's own line");
    return p2_has_any_option(statement->own) ||
           p2_fail(parser->report, statement->text.at,
                   "this default sets nothing: add options, as in \"default ball radius=0.2\"");
}

bool p2_parse_statement(struct p2_parser *parser)
{
    struct p2_statement *statement = parser->statement;
    struct p2_span after_keyword = parser->words.rest;
    statement->timed = statement->is_rule = false;
    statement->keyword_at = parser->words.word.at;
    if (!take_keyword(parser, P2_STATEMENTS, &statement->keyword))
        return false;
    switch (statement->keyword) {
    case P2_TITLE:
    case P2_ABOUT:
        statement->text = p2_trim(after_keyword);
        return true;
    case P2_DEFAULT:
        return parse_default(parser);
    case P2_AT:
        return parse_timed(parser);
    case P2_EVERY:
    case P2_ON:
        return parse_rule(parser);
    default:
        return parse_operands(parser, after_keyword);
    }
}

void p2_statement_free(struct p2_statement *statement)
{
    P2_FREE(statement->pairs);
}

void p2_defaults_reset(struct p2_defaults *defaults)
{
    for (enum p2_keyword_id keyword = 0; keyword < P2_COUNT(defaults->of); keyword++)
        defaults->of[keyword] = p2_standard_values(keyword);
}

void p2_defaults_update(struct p2_defaults *defaults, const struct p2_statement *statement)
{
    defaults->of[statement->defaulted] = statement->values;
    if (statement->defaulted != P2_BALL)
        return;

    /* A grid is made of balls, so it takes their defaults too. */
    struct p2_statement grid = {.values = defaults->of[P2_GRID]};
    struct p2_parser parser = {.words = p2_words_of(statement->text), .statement = &grid};
    if (p2_parse_options(&parser, P2_GRID))
        defaults->of[P2_GRID] = grid.values;
}
