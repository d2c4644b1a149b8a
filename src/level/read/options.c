#include "level/read/options.h"
#include "level/read/hints.h"
#include "level/read/values.h"

enum { USAGE_SIZE = 48 };

static bool gives_a_role(struct p2_option_set options)
{
    return p2_has_option(options, P2_IS_SENSOR) || p2_has_option(options, P2_IS_SINK) ||
           p2_has_option(options, P2_IS_GOAL);
}

static void set_flag(struct p2_values *values, unsigned mark, bool on)
{
    values->body.flags = on ? values->body.flags | mark : values->body.flags & ~(uint64_t)mark;
}

/* Reports a wrong count of numbers after an option, if that is what is wrong. */
static bool check_count(struct p2_parser *parser, const struct p2_option *option, size_t wanted)
{
    struct p2_words ahead = parser->words;
    struct p2_span numbers;
    size_t found = p2_take_numeric(&ahead, &numbers);
    bool bad_word = found < wanted && p2_more_words(&ahead) && !p2_before_equals(&ahead) &&
                    p2_find_option(ahead.word, option->keywords) == P2_OPTION_COUNT;
    if (found == wanted || bad_word)
        return true;
    char usage[USAGE_SIZE];
    (void)snprintf(usage, sizeof usage, "%s=%s", option->name, option->example);
    return p2_fail_count(parser->report, option->name, usage, numbers, found, wanted);
}

static bool take_numbers(struct p2_parser *parser, const struct p2_option *option, phys2d_vec *pair)
{
    return p2_parse_number(parser, option->range, option->name, &pair->x) &&
           (option->type != P2_PAIR ||
            p2_parse_number(parser, option->range, option->name, &pair->y));
}

static bool is_lone_zero(struct p2_words words)
{
    return p2_span_is(p2_take_word(&words), "0") && !p2_looks_numeric(words.word);
}

/* As with a statement's own numbers, bad ones are parsed a second time for the error. */
static bool parse_numbers(struct p2_parser *parser, const struct p2_option *option)
{
    struct p2_values *values = &parser->statement->values;
    struct p2_parser trial = {.words = parser->words};
    phys2d_vec pair = {0, 0};
    bool none = option->may_be_none && p2_span_is(trial.words.word, "none");
    if (option->may_be_none && option->range->sort == P2_POSITIVE && is_lone_zero(trial.words))
        return p2_fail(
            parser->report, trial.words.word.at,
            "%s must be above 0, not \"0\": to have none, leave it out or write \"%s=none\"",
            option->name, option->name);
    if (none)
        p2_take_word(&trial.words);
    else if (!take_numbers(&trial, option, &pair) || p2_looks_numeric(trial.words.word))
        return check_count(parser, option, option->type == P2_PAIR ? 2 : 1) &&
               take_numbers(parser, option, &pair);

    parser->words = trial.words;
    if (option->type == P2_PAIR)
        *(phys2d_vec *)p2_field(values, option) = pair;
    else if (option->type == P2_INTEGER)
        *(int64_t *)p2_field(values, option) = (int64_t)pair.x;
    else
        *(double *)p2_field(values, option) = none ? option->none : pair.x;
    set_flag(values, option->zero_mark, !none && pair.x == 0);
    set_flag(values, option->mark, !none);
    return true;
}

static bool parse_choice(struct p2_parser *parser, const struct p2_option *option, int64_t *choice)
{
    struct p2_span word = p2_take_word(&parser->words);
    *choice = p2_find_choice(word, option->choices);
    return *choice >= 0 || p2_fail_choice(parser->report, word, option);
}

static bool parse_switch(struct p2_parser *parser, const struct p2_option *option, int64_t *on)
{
    struct p2_span word = p2_take_word(&parser->words);
    *on = p2_span_is(word, "on");
    return *on || p2_span_is(word, "off") ||
           p2_fail(parser->report, word.at, "%s cannot be %s: write on or off%s", option->name,
                   p2_quote(word).text,
                   option->type == P2_SIDES ? ", or some of left,right,bottom,top" : "");
}

static bool parse_sides(struct p2_parser *parser, const struct p2_option *option, int64_t *sides)
{
    *sides = 0;
    for (int side; (side = p2_find_choice(parser->words.word, option->choices)) >= 0;) {
        *sides |= (int64_t)P2_BIT(side);
        p2_take_word(&parser->words);
    }
    if (*sides)
        return true;
    bool good = parse_switch(parser, option, sides);
    *sides *= P2_ALL_WALLS;
    return good;
}

static bool parse_layers(struct p2_parser *parser, const struct p2_option *option, uint64_t *layers)
{
    *layers = 0;
    if (!p2_looks_numeric(parser->words.word)) {
        struct p2_span word = p2_take_word(&parser->words);
        *layers = p2_span_is(word, "all") ? PHYS2D_ALL_LAYERS : 0;
        return *layers || p2_span_is(word, "none") ||
               p2_fail(parser->report, word.at,
                       "%s cannot be %s: write all, none, or some layers such as %s", option->name,
                       p2_quote(word).text, option->example);
    }
    while (p2_looks_numeric(parser->words.word)) {
        double layer = 1;
        if (!p2_parse_number(parser, option->range, "a layer", &layer))
            return false;
        *layers |= PHYS2D_LAYER_BIT((unsigned)layer);
    }
    struct p2_span next = parser->words.word;
    return !(p2_span_is(next, "all") || p2_span_is(next, "none")) ||
           p2_fail(parser->report, next.at,
                   "%s cannot follow a layer: write it alone, or list only layers",
                   p2_quote(next).text);
}

static bool parse_flag(struct p2_parser *parser, const struct p2_option *option, struct p2_span key)
{
    struct p2_statement *statement = parser->statement;
    int64_t on = 1, *role = &statement->values.body.role;
    if (p2_take_equals(&parser->words) && !parse_switch(parser, option, &on))
        return false;
    if (option->type == P2_FLAG)
        set_flag(&statement->values, option->mark, on);
    else if (on && gives_a_role(statement->own) && *role != PHYS2D_SOLID)
        return p2_fail(parser->report, key.at,
                       "%s is one too many: keep only one of sensor, sink and goal",
                       p2_quote(key).text);
    else if (on || *role == option->mark)
        *role = on ? option->mark : PHYS2D_SOLID;
    return true;
}

static bool fail_without_value(struct p2_parser *parser, const struct p2_option *option,
                               struct p2_span key, bool has_equals)
{
    struct p2_words value = parser->words;
    bool follows = !has_equals && p2_more_words(&value) && !p2_before_equals(&value) &&
                   option->type != P2_PAIR &&
                   p2_find_option(value.word, option->keywords) == P2_OPTION_COUNT;
    struct p2_quoted quoted = p2_quote(follows ? value.word : p2_span_of(option->example));
    return p2_fail(parser->report, key.at, "%s needs %s: write \"%s=%s", option->name,
                   has_equals ? "a value" : "an equals sign and its value", option->name,
                   quoted.text + 1);
}

static bool parse_value(struct p2_parser *parser, const struct p2_option *option,
                        struct p2_span key)
{
    if (option->type == P2_FLAG || option->type == P2_ROLE)
        return parse_flag(parser, option, key);
    struct p2_words *words = &parser->words;
    bool has_equals = p2_take_equals(words);
    if (!has_equals || !p2_more_words(words) ||
        (!p2_is_digit(*words->word.at) && p2_before_equals(words)))
        return fail_without_value(parser, option, key, has_equals);

    void *field = p2_field(&parser->statement->values, option);
    switch (option->type) {
    case P2_LABEL:
        return p2_parse_name(parser, option->name, parser->statement->name);
    case P2_CHOICE:
        return parse_choice(parser, option, field);
    case P2_SWITCH:
        return parse_switch(parser, option, field);
    case P2_LAYERS:
        return parse_layers(parser, option, field);
    case P2_SIDES:
        return parse_sides(parser, option, field);
    default:
        return parse_numbers(parser, option);
    }
}

bool p2_parse_options(struct p2_parser *parser, enum p2_keyword_id keyword)
{
    struct p2_statement *statement = parser->statement;
    while (p2_more_words(&parser->words)) {
        struct p2_span key = p2_take_word(&parser->words);
        enum p2_option_id id = p2_find_option(key, P2_BIT(keyword));
        if (id == P2_OPTION_COUNT)
            return p2_fail_option(parser->report, key, keyword);
        if (p2_has_option(statement->own, id))
            return p2_fail(parser->report, key.at, "%s is given twice on this line: keep one",
                           p2_quote(key).text);
        if (!parse_value(parser, &P2_OPTIONS[id], key))
            return false;
        p2_add_option(&statement->own, id);
        p2_add_option(&statement->values.given, id);
        statement->option_at[id] = key.at;
    }
    return true;
}
