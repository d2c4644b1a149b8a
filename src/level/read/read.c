/* phys2d_level_read, which makes one pass over the text for each stage. */
#include "level/build/build.h"
#include "level/build/buried.h"
#include "level/build/crossed_links.h"
#include "level/build/rules.h"
#include "level/read/parse.h"
#include "level/read/prescan.h"
#include "level/read/reader.h"
#include "level/slots.h"

bool p2_reader_parse(struct p2_reader *reader)
{
    struct p2_parser parser = {reader->words, &reader->statement, &reader->level->script->defaults,
                               &reader->report};
    return p2_parse_statement(&parser);
}

/* Moves to the next line that holds a statement, and peeks at its keyword. */
static bool next_statement(struct p2_reader *reader)
{
    do {
        if (!p2_next_line(&reader->lines))
            return false;
        reader->words = p2_words_of(reader->lines.line);
    } while (!p2_more_words(&reader->words));

    p2_report_set_line(&reader->report, reader->lines.line, reader->lines.number);
    reader->keyword = p2_find_keyword(reader->words.word);
    reader->timed = reader->keyword == P2_AT;
    if (reader->timed) {
        struct p2_words ahead = reader->words;
        p2_take_word(&ahead);
        p2_take_word(&ahead);
        reader->keyword = p2_find_keyword(ahead.word);
    }
    if (!p2_is_in(reader->keyword, reader->timed ? P2_ACTIONS : P2_STATEMENTS))
        reader->keyword = P2_KEYWORD_COUNT;
    return !p2_report_is_full(&reader->report, reader->lines.number);
}

/* A rule takes part in two stages. */
static bool is_in_stage(enum p2_keyword_id keyword, enum p2_stage stage)
{
    static const uint64_t keywords[P2_STAGE_COUNT] = {
        [P2_STAGE_PRESCAN] = P2_BIT(P2_WORLD) | P2_BIT(P2_KEYWORD_COUNT),
        [P2_STAGE_BODIES] =
            (P2_BODIES & ~P2_JOINING) | P2_RUN(P2_TITLE, P2_ABOUT) | P2_BIT(P2_COUNTER) | P2_RULES,
        [P2_STAGE_LINKS] = P2_JOINING,
        [P2_STAGE_ACTIONS] = P2_VERBS | P2_RULES | P2_DISPLAYS};
    return p2_is_in(keyword, keywords[stage]);
}

static void take_default(struct p2_reader *reader)
{
    struct p2_script *script = reader->level->script;
    if (!p2_reader_parse(reader))
        return;
    if (reader->statement.defaulted == P2_WORLD && script->world_line &&
        script->world_line < reader->lines.number)
        p2_fail(&reader->report, reader->statement.keyword_at,
                "this \"default\" comes too late for the world on line %zu: put its options there",
                script->world_line);
    p2_defaults_update(&script->defaults, &reader->statement);
}

static void run_pass(struct p2_reader *reader, enum p2_stage stage)
{
    p2_defaults_reset(&reader->level->script->defaults);
    reader->lines = p2_lines_of(reader->text);
    while (!reader->prescan.past_limit && next_statement(reader)) {
        if (reader->keyword == P2_MAP &&
            !p2_picture_measure(&reader->picture, &reader->lines, &reader->report))
            continue;
        if (reader->keyword == P2_DEFAULT) {
            take_default(reader);
        } else if (stage == P2_STAGE_PRESCAN) {
            for (enum p2_stage later = 0; later < P2_STAGE_COUNT; later++)
                reader->prescan.lines_for[later] += is_in_stage(reader->keyword, later);
            p2_prescan_line(reader);
        } else if (is_in_stage(reader->keyword, stage)) {
            p2_build_line(reader, stage);
        }
    }
}

static bool check_is_text(struct p2_reader *reader)
{
    struct p2_report *report = &reader->report;
    if (reader->text.size > PHYS2D_MAX_TEXT)
        return p2_fail(report, NULL, "this level is past the limit of %d bytes: make it shorter",
                       PHYS2D_MAX_TEXT);
    const char *nul = reader->text.size ? memchr(reader->text.bytes, 0, reader->text.size) : NULL;
    if (!nul)
        return true;
    struct p2_lines lines = p2_lines_of(reader->text);
    while (p2_next_line(&lines) && lines.line.end <= nul)
        continue;
    p2_report_set_line(report, lines.line, lines.number);
    return p2_fail(
        report, nul,
        "this is not a text file, for it holds a NUL byte: save the level as plain text");
}

/* Any other error may be why no world was found, so this one is reported only alone. */
static void check_has_world(struct p2_reader *reader)
{
    const struct p2_prescan *prescan = &reader->prescan;
    if (reader->report.count || reader->level->script->world_line || prescan->map_size.x > 0)
        return;
    size_t lines = 0;
    for (size_t stage = 0; stage < P2_STAGE_COUNT; stage++)
        lines += prescan->lines_for[stage];
    p2_report_set_line(&reader->report, p2_span_of(""), 1);
    p2_fail(&reader->report, NULL, "this level %s: begin it with a line such as \"world 16 9\"",
            lines ? "has no world to say how large it is" : "is empty");
}

static int compare_actions(const void *a, const void *b, const void *context)
{
    (void)context;
    const struct p2_action *first = a, *second = b;
    if (first->tick != second->tick)
        return first->tick < second->tick ? -1 : 1;
    return (first->line > second->line) - (first->line < second->line);
}

static void finish(struct p2_reader *reader)
{
    phys2d_level *level = reader->level;
    struct p2_script *script = level->script;
    p2_skip_taken_numbers(level);

    /* The world must not make up a name that an action will give. */
    for (unsigned kind = 0; kind <= PHYS2D_ARC; kind++)
        p2_skip_names(level->world, (phys2d_kind)kind, level->namer.last[kind]);
    for (size_t i = reader->future_bodies.count; i > 0; i--)
        (void)phys2d_body_remove(level->world, reader->future_bodies.at[i - 1].id);
    P2_SORT(script->actions, compare_actions, NULL);
    level->selected = phys2d_level_selected(level);
    if (p2_buffer_finish(&reader->title, &script->title) != PHYS2D_OK ||
        p2_buffer_finish(&reader->about, &script->about) != PHYS2D_OK)
        p2_fail_for_memory(&reader->report);
}

static void read_text(struct p2_reader *reader)
{
    if (!check_is_text(reader))
        return;
    run_pass(reader, P2_STAGE_PRESCAN);
    if (reader->prescan.past_limit || !p2_make_world(reader))
        return;
    (void)p2_keep_words(reader, p2_span_of(""));
    p2_sort_indices(&reader->level->script->numbered_names);
    for (enum p2_stage stage = P2_STAGE_BODIES; stage < P2_STAGE_COUNT; stage++)
        if (reader->prescan.lines_for[stage])
            run_pass(reader, stage);
    finish(reader);
    if (reader->prescan.has_links)
        p2_check_crossed_links(reader->level, &reader->report);
    p2_check_buried(reader->level, &reader->report);
    check_has_world(reader);
}

static phys2d_status read_level(phys2d_text text, bool is_unseen, phys2d_level **level,
                                phys2d_error_handler *handler, void *context)
{
    if (!level || (!text.bytes && text.size > 0))
        return PHYS2D_ERR_RANGE;
    phys2d_text converted = {0};
    struct p2_reader reader = {
        .text = text, .level = p2_level_new(), .report.is_unseen = is_unseen};
    if (reader.level && p2_text_to_utf8(&reader.text, &converted) == PHYS2D_OK)
        read_text(&reader);
    else
        p2_fail_for_memory(&reader.report);

    phys2d_status status = p2_report_deliver(&reader.report, handler, context);
    if (status == PHYS2D_OK)
        *level = reader.level;
    else
        phys2d_level_destroy(reader.level);
    P2_FREE(reader.title.bytes);
    P2_FREE(reader.about.bytes);
    P2_FREE(reader.future_bodies);
    p2_statement_free(&reader.statement);
    phys2d_text_free(&converted);
    return status;
}

phys2d_status phys2d_level_read(phys2d_text text, phys2d_level **level,
                                phys2d_error_handler *handler, void *context)
{
    return read_level(text, false, level, handler, context);
}

phys2d_status p2_read_unseen(phys2d_text text, phys2d_level **level, phys2d_error_handler *handler,
                             void *context)
{
    return read_level(text, true, level, handler, context);
}
