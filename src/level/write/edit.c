/* Editing one line of a level's text, while every other byte stays as it was typed. */
#include "level/buffer.h"
#include "level/read/lines.h"
#include "level/read/parse_game.h"

/* A text, split around the statement on one line. */
struct cut {
    phys2d_text converted;
    struct p2_span all, line, statement;
    const char *next_line;
};

static struct p2_span statement_in(struct p2_span line)
{
    struct p2_words words = p2_words_of(line);
    p2_skip_to_action(&words);
    return p2_trim(p2_is_in(p2_find_keyword(words.word), P2_TEXTS) ? line
                                                                   : p2_span_before(line, '#'));
}

/* Line 0 is the empty place at the end. The caller frees cut->converted, even on failure. */
static phys2d_status cut_at(phys2d_text text, size_t line, struct cut *cut)
{
    *cut = (struct cut){0};
    if (!text.bytes && text.size > 0)
        return PHYS2D_ERR_RANGE;
    text.bytes = text.size > 0 ? text.bytes : "";
    if (p2_text_to_utf8(&text, &cut->converted) != PHYS2D_OK)
        return PHYS2D_ERR_MEMORY;
    cut->all = (struct p2_span){text.bytes, text.bytes + text.size};
    cut->line = cut->statement = (struct p2_span){cut->all.end, cut->all.end};
    cut->next_line = cut->all.end;
    if (line == 0)
        return PHYS2D_OK;

    struct p2_lines lines = p2_lines_of(text);
    while (lines.number < line)
        if (!p2_next_line(&lines))
            return PHYS2D_ERR_RANGE;
    cut->line = lines.line;
    cut->statement = statement_in(lines.line);
    cut->next_line = lines.rest.at;
    return PHYS2D_OK;
}

static void put_between(struct p2_buffer *buffer, const char *at, const char *end)
{
    p2_put_span(buffer, (struct p2_span){at, end});
}

static bool is_one_line(const char *words)
{
    return words && !strpbrk(words, "\r\n");
}

static phys2d_status finish(phys2d_status status, struct cut *cut, struct p2_buffer *buffer,
                            phys2d_text *result)
{
    phys2d_text_free(&cut->converted);
    return status == PHYS2D_OK ? p2_buffer_finish(buffer, result) : status;
}

phys2d_status phys2d_text_statement(phys2d_text text, size_t line, phys2d_text *statement)
{
    if (line == 0 || !statement)
        return PHYS2D_ERR_RANGE;
    struct cut cut;
    struct p2_buffer buffer = {0};
    phys2d_status status = cut_at(text, line, &cut);
    if (status == PHYS2D_OK)
        p2_put_showable(&buffer, cut.statement);
    return finish(status, &cut, &buffer, statement);
}

/* A new line ends as the text's first does. */
static void put_with_new_line(struct p2_buffer *buffer, struct p2_span all, const char *statement)
{
    struct p2_lines lines = p2_lines_of((phys2d_text){all.at, p2_span_size(all)});
    bool any = p2_next_line(&lines);
    struct p2_span ending = {lines.line.end, lines.rest.at};
    if (ending.at == ending.end)
        ending = p2_span_of("\n");

    p2_put_span(buffer, all);
    if (!*statement)
        return;
    if (any && all.end[-1] != '\n' && all.end[-1] != '\r')
        p2_put_span(buffer, ending);
    p2_put(buffer, statement);
    p2_put_span(buffer, ending);
}

static void put_replaced(struct p2_buffer *buffer, const struct cut *cut, const char *statement)
{
    struct p2_span old = cut->statement;
    struct p2_span comment = p2_trim((struct p2_span){old.end, cut->line.end});
    bool commented = comment.at < comment.end;
    if (!*statement)
        old = commented ? (struct p2_span){old.at, comment.at}
                        : (struct p2_span){cut->line.at, cut->next_line};
    put_between(buffer, cut->all.at, old.at);
    p2_put(buffer, statement);
    if (*statement && commented && old.at == old.end)
        p2_put(buffer, " ");
    put_between(buffer, old.end, cut->all.end);
}

phys2d_status phys2d_text_replace(phys2d_text text, size_t line, const char *statement,
                                  phys2d_text *result)
{
    if (!is_one_line(statement) || !result)
        return PHYS2D_ERR_RANGE;
    struct cut cut;
    struct p2_buffer buffer = {0};
    phys2d_status status = cut_at(text, line, &cut);
    if (status == PHYS2D_OK && line == 0)
        put_with_new_line(&buffer, cut.all, statement);
    else if (status == PHYS2D_OK)
        put_replaced(&buffer, &cut, statement);
    return finish(status, &cut, &buffer, result);
}

/* Takes a run of numbers, with the parentheses about it. It may be empty. */
static struct p2_span take_numbers(struct p2_words *words, const char *after)
{
    struct p2_span run;
    if (p2_take_numeric(words, &run) == 0)
        return (struct p2_span){after, after};
    run.at = after;
    for (const char *at = run.end; at < words->word.at; at++)
        run.end = *at == ')' ? at + 1 : run.end;
    return run;
}

/* An option with its value, or any other word with the numbers after it. */
struct clause {
    struct p2_span key, whole;
};

static struct clause take_clause(struct p2_words *words)
{
    struct p2_span key = p2_take_word(words);
    const char *end = key.end;
    if (p2_more_words(words) && *words->word.at == '=') {
        end = p2_take_word(words).end;
        while (p2_find_choice(words->word, P2_WALL_NAMES) >= 0 && p2_span_is(key, "walls"))
            end = p2_take_word(words).end;
        if (end[-1] == '=' && p2_more_words(words) && !p2_looks_numeric(words->word) &&
            !p2_before_equals(words))
            end = p2_take_word(words).end;
    }
    return (struct clause){key, {key.at, take_numbers(words, end).end}};
}

/* A sensor, a sink and a goal take each other's place. */
static bool is_same_option(struct p2_span a, struct p2_span b)
{
    enum p2_option_id first = p2_find_option(a, UINT64_MAX), second = p2_find_option(b, UINT64_MAX);
    return first < P2_OPTION_COUNT && second < P2_OPTION_COUNT &&
           (first == second ||
            (P2_OPTIONS[first].type == P2_ROLE && P2_OPTIONS[second].type == P2_ROLE));
}

/* The first clause among `words` for the same option as `key`; or an empty one, at NULL. */
static struct p2_span find_clause(struct p2_words words, struct p2_span key)
{
    while (p2_more_words(&words)) {
        struct clause clause = take_clause(&words);
        if (is_same_option(clause.key, key))
            return clause.whole;
    }
    return (struct p2_span){NULL, NULL};
}

/* Takes what comes before a statement's numbers, and returns where that ends. */
static const char *take_head(struct p2_words *words)
{
    p2_skip_to_action(words);
    struct p2_span word = p2_take_word(words);
    enum p2_keyword_id keyword = p2_find_keyword(word);
    size_t more = keyword < P2_KEYWORD_COUNT ? P2_KEYWORDS[keyword].name_count : 0;
    for (more += keyword == P2_DEFAULT; more > 0; more--) {
        if (more == 1 && p2_is_in(keyword, P2_JOINTS) && !p2_at_name(words))
            break;
        word = p2_take_word(words);
    }
    return word.end;
}

/* Puts the old options, changed where the new ones say, and returns how far it has copied. */
static const char *put_changed(struct p2_buffer *buffer, const char *copied, struct p2_words old,
                               struct p2_words changes)
{
    while (p2_more_words(&old)) {
        struct clause clause = take_clause(&old);
        struct p2_span change = find_clause(changes, clause.key);
        put_between(buffer, copied, clause.whole.at);
        p2_put_span(buffer, change.at ? change : clause.whole);
        copied = clause.whole.end;
    }
    return copied;
}

static void put_added(struct p2_buffer *buffer, struct p2_words old, struct p2_words changes)
{
    for (struct p2_words rest = changes; p2_more_words(&rest);) {
        struct clause clause = take_clause(&rest);
        if (find_clause(old, clause.key).at &&
            find_clause(changes, clause.key).at == clause.whole.at)
            continue;
        p2_put(buffer, " ");
        p2_put_span(buffer, clause.whole);
    }
}

static void put_amended(struct p2_buffer *buffer, const struct cut *cut, struct p2_span words)
{
    struct p2_words old = p2_words_of(cut->statement), changes = p2_words_of(words);
    const char *copied = take_head(&old);
    struct p2_span old_numbers = take_numbers(&old, copied);
    struct p2_span new_numbers = p2_trim(take_numbers(&changes, words.at));
    put_between(buffer, cut->all.at, copied);
    if (new_numbers.at < new_numbers.end) {
        p2_put(buffer, " ");
        p2_put_span(buffer, new_numbers);
    } else {
        p2_put_span(buffer, old_numbers);
    }
    copied = put_changed(buffer, old_numbers.end, old, changes);
    put_between(buffer, copied, cut->statement.end);
    put_added(buffer, old, changes);
    put_between(buffer, cut->statement.end, cut->all.end);
}

phys2d_status phys2d_text_amend(phys2d_text text, size_t line, const char *words,
                                phys2d_text *result)
{
    if (line == 0 || !is_one_line(words) || !result)
        return PHYS2D_ERR_RANGE;
    struct cut cut;
    struct p2_buffer buffer = {0};
    phys2d_status status = cut_at(text, line, &cut);
    if (status == PHYS2D_OK)
        put_amended(&buffer, &cut, p2_span_of(words));
    return finish(status, &cut, &buffer, result);
}
