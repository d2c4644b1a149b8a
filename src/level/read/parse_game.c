#include "level/read/parse_game.h"
#include "level/read/hints.h"
#include "level/read/options.h"
#include "level/read/values.h"

#include <math.h>
#include <phys2d/game.h>

enum { USAGE_SIZE = 64 };

/* A statement or an event, as errors name it. */
struct usage {
    const char *name;
    char text[USAGE_SIZE];
};

static struct usage usage_of(enum p2_keyword_id keyword)
{
    struct usage usage = {.name = P2_KEYWORDS[keyword].name};
    (void)snprintf(usage.text, sizeof usage.text, "%s %s", usage.name,
                   P2_KEYWORDS[keyword].operands);
    return usage;
}

/* A word before an equals sign is the name that was wanted, unless it is an option. */
static bool fail_missing(struct p2_parser *parser, const struct usage *usage, const char *what)
{
    enum p2_keyword_id keyword = parser->statement->keyword;
    struct p2_words ahead = parser->words;
    struct p2_span word = p2_take_word(&ahead);
    if (p2_before_equals(&parser->words) && !p2_looks_numeric(word) &&
        p2_find_option(word, P2_BIT(keyword)) == P2_OPTION_COUNT)
        return p2_fail(parser->report, ahead.word.at, "%s takes no \"=\" after %s: write \"%s\"%s",
                       usage->name, p2_quote(word).text, usage->text,
                       keyword == P2_ADD_COUNT ? ", which adds N to the counter" : "");
    bool ended = word.at == word.end;
    return p2_fail(parser->report, word.at, "%s needs %s here%s%s: write \"%s\"", usage->name, what,
                   ended ? "" : ", not ", ended ? "" : p2_quote(word).text, usage->text);
}

bool p2_fail_operand(struct p2_parser *parser, const char *what)
{
    struct usage usage = usage_of(parser->statement->keyword);
    return fail_missing(parser, &usage, what);
}

static bool at_name(const struct p2_words *words)
{
    return p2_more_words(words) && !p2_is_digit(*words->word.at) && !p2_before_equals(words);
}

static bool take_name(struct p2_parser *parser, const struct usage *usage, const char *what,
                      char name[P2_NAME_SIZE], const char **at)
{
    *at = parser->words.word.at;
    return at_name(&parser->words) ? p2_parse_name(parser, usage->name, name)
                                   : fail_missing(parser, usage, what);
}

static bool take_number(struct p2_parser *parser, const struct usage *usage, const char *what,
                        const struct p2_domain *range, double *number)
{
    struct p2_words ahead = parser->words;
    struct p2_span run;
    size_t found = p2_take_numeric(&ahead, &run);
    if (found > 1)
        return p2_fail_count(parser->report, usage->name, usage->text, run, found, 1);
    return p2_parse_number(parser, range, what, number);
}

static bool take_key(struct p2_parser *parser, char name[P2_NAME_SIZE])
{
    struct p2_span word = p2_take_word(&parser->words);
    int key = p2_find_choice(word, P2_KEY_NAMES);
    if (key >= 0) {
        memcpy(name, P2_KEY_NAMES[key], strlen(P2_KEY_NAMES[key]) + 1);
        return true;
    }
    if (p2_span_is(word, "q") || p2_span_is(word, "r"))
        return p2_fail(parser->report, word.at,
                       "the key %s always %s, so a level cannot have it: choose another",
                       p2_quote(word).text, p2_span_is(word, "q") ? "quits" : "restarts");
    return p2_fail(parser->report, word.at,
                   "%s%s: write a letter, a digit, left, right, up, down or enter, with no "
                   "quotation marks",
                   word.at == word.end ? "a key is missing here" : p2_quote(word).text,
                   word.at == word.end ? "" : " is not a key that a level can have");
}

/* A body may be named "do", but then another "do" or an option follows, and no action. */
static bool at_do(struct p2_words words)
{
    return p2_span_is(p2_take_word(&words), "do") && !p2_span_is(words.word, "do") &&
           !p2_before_equals(&words);
}

static bool parse_event(struct p2_parser *parser, struct usage *usage)
{
    struct p2_rule_head *head = &parser->statement->head;
    struct p2_span word = p2_take_word(&parser->words);
    int trigger = p2_find_choice(word, P2_TRIGGER_NAMES);
    if (trigger < 0)
        return p2_fail_among(parser->report, word, P2_TRIGGER_NAMES, "an event");
    head->trigger = (enum p2_trigger)trigger;
    (void)snprintf(usage->text, sizeof usage->text, "on %s %s do ACTION", P2_TRIGGER_NAMES[trigger],
                   P2_TRIGGER_OPERANDS[trigger]);
    usage->name = "this rule";
    if (head->trigger == P2_ON_PRESS || head->trigger == P2_ON_RELEASE)
        return take_key(parser, head->names[0]);
    if (head->trigger == P2_ON_COUNT)
        return take_name(parser, usage, "a counter's name", head->names[0], &head->name_at[0]) &&
               take_number(parser, usage, "the count", &P2_TALLY_RANGE, &head->number);
    return take_name(parser, usage, "a body's name", head->names[0], &head->name_at[0]) &&
           (!at_name(&parser->words) || at_do(parser->words) ||
            take_name(parser, usage, "a body's name", head->names[1], &head->name_at[1]));
}

/* The options of a rule end at "do", and not at the end of the line. */
static bool parse_rule_options(struct p2_parser *parser, const struct usage *usage)
{
    struct p2_statement *statement = parser->statement;
    struct p2_words action = parser->words;
    while (p2_more_words(&action) && !p2_span_is(action.word, "do"))
        p2_take_word(&action);
    if (!p2_more_words(&action))
        return p2_fail(parser->report, parser->words.word.at,
                       "this rule needs the word \"do\" and then its action: write \"%s\"",
                       usage->text);
    parser->words = p2_words_of((struct p2_span){parser->words.word.at, action.word.at});
    if (!p2_parse_options(parser, statement->keyword))
        return false;
    p2_take_word(&action);
    parser->words = action;

    struct p2_rule_head *head = &statement->head;
    head->from = statement->values.from;
    head->until =
        p2_has_option(statement->own, P2_UNTIL) ? statement->values.until : (double)INFINITY;
    head->first = statement->values.first;
    head->first_at =
        p2_has_option(statement->own, P2_FIRST) ? statement->option_at[P2_FIRST] : NULL;
    return head->from < head->until ||
           p2_fail(parser->report, statement->option_at[P2_UNTIL],
                   "this rule would never fire, since \"until\" is not after \"from\": "
                   "make it later");
}

bool p2_parse_rule_head(struct p2_parser *parser)
{
    struct p2_rule_head *head = &parser->statement->head;
    struct usage usage = usage_of(parser->statement->keyword);
    *head = (struct p2_rule_head){.trigger = P2_ON_TIME};
    bool good = parser->statement->keyword == P2_ON
                    ? parse_event(parser, &usage)
                    : take_number(parser, &usage, "every's S", &P2_INTERVAL_RANGE, &head->number);
    return good && parse_rule_options(parser, &usage);
}

void p2_skip_to_action(struct p2_words *words)
{
    enum p2_keyword_id keyword = p2_find_keyword(words->word);
    if (keyword != P2_AT && !p2_is_in(keyword, P2_RULES))
        return;
    for (int i = keyword == P2_ON ? 3 : 2; i > 0; i--)
        p2_take_word(words);
    if (keyword == P2_AT)
        return;
    while (p2_more_words(words) && !at_do(*words))
        p2_take_word(words);
    p2_take_word(words);
}

static bool take_text(struct p2_parser *parser, const struct usage *usage, struct p2_span text)
{
    struct p2_statement *statement = parser->statement;
    char shown[PHYS2D_MAX_MESSAGE + 1];
    statement->text = p2_trim(text);
    if (!p2_copy_showable(shown, sizeof shown, statement->text))
        return p2_fail(parser->report, statement->text.at,
                       "the text of this %s is past the limit of %d bytes: shorten it", usage->name,
                       PHYS2D_MAX_MESSAGE);
    return *shown || statement->keyword == P2_WIN || statement->keyword == P2_LOSE ||
           p2_fail(parser->report, text.at, "%s needs some text here: write \"%s\"", usage->name,
                   usage->text);
}

static bool parse_label(struct p2_parser *parser, const struct usage *usage)
{
    const struct p2_domain *range = P2_KEYWORDS[P2_SCENE_LABEL].first_pair;
    struct p2_span place = parser->words.word;
    phys2d_vec position = {0, 0};
    if (!p2_parse_number(parser, range, "label's X", &position.x))
        return false;
    struct p2_span text = parser->words.rest;
    if (!p2_parse_number(parser, range, "label's Y", &position.y))
        return false;

    /* Text may begin with a number, so only a comma between digits shows a surplus. */
    struct p2_words ahead = p2_words_of((struct p2_span){place.at, text.end});
    size_t found = p2_take_numeric(&ahead, &place);
    if (found > 2 &&
        p2_has_tight_comma((struct p2_span){place.at, text.at + (*text.at == ',') * 2}))
        return p2_fail_count(parser->report, usage->name, usage->text, place, found, 2);
    while (text.at < text.end && strchr("),;", *text.at))
        text.at++;
    return (P2_PUSH(parser->statement->pairs, position) || p2_fail_for_memory(parser->report)) &&
           take_text(parser, usage, text);
}

static bool parse_next(struct p2_parser *parser, const struct usage *usage, struct p2_span text)
{
    if (!take_text(parser, usage, p2_span_before(text, '#')))
        return false;
    struct p2_span name = parser->statement->text;
    bool plain = !strchr(".-~", *name.at);
    for (struct p2_span rest = name; rest.at < rest.end;) {
        uint32_t code = p2_take_character(&rest);
        plain &= code != '/' && code != '\\' && code != ':' && p2_showable(code) == code;
    }
    return plain || p2_fail(parser->report, name.at,
                            "next cannot take %s: put that level in the same folder, and give just "
                            "its name, as in \"next hole2.txt\"",
                            p2_quote(name).text);
}

static bool parse_plot(struct p2_parser *parser, const struct usage *usage)
{
    struct p2_statement *statement = parser->statement;
    if (!take_name(parser, usage, "a name", statement->targets[0], &statement->target_at[0]))
        return false;
    statement->targets[1][0] = '\0';
    if (at_name(&parser->words))
        return take_name(parser, usage, "a quantity", statement->targets[1],
                         &statement->target_at[1]);
    return statement->keyword == P2_PLOT || fail_missing(parser, usage, "a quantity");
}

static bool parse_counter(struct p2_parser *parser, const struct usage *usage)
{
    struct p2_statement *statement = parser->statement;
    bool declares = statement->keyword == P2_COUNTER;
    statement->number = 0;
    return take_name(parser, usage, "a counter's name", statement->targets[0],
                     &statement->target_at[0]) &&
           ((declares && !p2_more_words(&parser->words)) ||
            take_number(parser, usage, declares ? "counter's START" : "count's N", &P2_TALLY_RANGE,
                        &statement->number));
}

bool p2_parse_game_operands(struct p2_parser *parser, struct p2_span after_keyword)
{
    enum p2_keyword_id keyword = parser->statement->keyword;
    struct usage usage = usage_of(keyword);
    parser->statement->pairs.count = 0;
    if (p2_is_in(keyword, P2_TELLING))
        return take_text(parser, &usage, after_keyword);
    if (keyword == P2_SCENE_LABEL)
        return parse_label(parser, &usage);
    if (keyword == P2_NEXT)
        return parse_next(parser, &usage, after_keyword);
    bool good = p2_is_in(keyword, P2_KEY_VERBS) ? take_key(parser, parser->statement->targets[0])
                : p2_is_in(keyword, P2_PLOTS)   ? parse_plot(parser, &usage)
                                                : parse_counter(parser, &usage);
    return good && p2_parse_options(parser, keyword);
}
