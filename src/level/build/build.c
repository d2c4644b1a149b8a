#include "level/build/build.h"
#include "level/build/map.h"
#include "level/decimal.h"
#include "level/play/play.h"
#include "level/play/targets.h"
#include "level/read/hints.h"
#include "level/read/reader.h"
#include "level/write/print.h"

static void take_text(struct p2_reader *reader, struct p2_buffer *text)
{
    const struct p2_statement *statement = &reader->statement;
    if (text->bytes.count > 0 && statement->text.at < statement->text.end)
        p2_put(text, " ");
    if (p2_span_size(statement->text) <= P2_MAX_TITLE)
        p2_put_showable(text, statement->text);
    if (p2_span_size(statement->text) > P2_MAX_TITLE || text->bytes.count > P2_MAX_TITLE)
        p2_fail(&reader->report, statement->text.at,
                "the %s text is past the limit of %d bytes: shorten it",
                P2_KEYWORDS[statement->keyword].name, P2_MAX_TITLE);
}

static void take_title(struct p2_reader *reader)
{
    if (reader->title_line) {
        p2_fail(&reader->report, reader->statement.keyword_at,
                "there is already a \"title\", on line %zu: keep one, or make this an \"about\"",
                reader->title_line);
        return;
    }
    reader->title_line = reader->lines.number;
    take_text(reader, &reader->title);
}

static void schedule(struct p2_reader *reader)
{
    struct p2_script *script = reader->level->script;
    struct p2_action action = {p2_ticks_in(reader->level, reader->statement.time),
                               (uint32_t)reader->lines.number, script->words.bytes.count};
    p2_print_statement(&script->words, &reader->statement);
    p2_put_code(&script->words, '\0');
    if (!P2_PUSH(script->actions, action))
        p2_fail_for_memory(&reader->report);
}

static bool note_future_body(struct p2_reader *reader, phys2d_id id)
{
    double time = reader->statement.time;
    struct p2_future_body future_body = {id, p2_ticks_in(reader->level, time), time,
                                         reader->report.number};
    return P2_ADD_BY_ID(reader->future_bodies, future_body);
}

/* Notes where the bodies after `last` came from. */
static void note_origins(struct p2_reader *reader, phys2d_id last)
{
    const phys2d_world *world = reader->level->world;
    const struct p2_statement *statement = &reader->statement;
    struct p2_origin origin = {.id = last,
                               .key = p2_name_key(p2_span_of(statement->name)),
                               .line = reader->report.number & INT32_MAX,
                               .alone = !p2_is_in(statement->keyword, P2_GROUPS)};
    while ((origin.id = phys2d_body_next(world, origin.id)).bits) {
        if (statement->keyword == P2_MAP) {
            phys2d_body body = p2_body_read(world, origin.id);
            origin.key = p2_name_key(p2_span_of(body.name));
        }
        if (!P2_ADD_BY_ID(reader->level->script->origins, origin) ||
            (statement->timed && !note_future_body(reader, origin.id)))
            p2_fail_for_memory(&reader->report);
    }
}

/* True if a line, good or not, seems to give a name with this key. */
static bool gives_name(struct p2_span line, uint32_t key)
{
    for (struct p2_words words = p2_words_of(line); p2_more_words(&words);) {
        if (p2_edit_distance(p2_take_word(&words), "name") > 1)
            continue;
        p2_take_equals(&words);
        if (p2_name_key(words.word) == key)
            return true;
    }
    return false;
}

/* True if a faulty line might have laid a body of this name, so that a second error about it is
 * noise. */
static bool may_be_lost(const struct p2_reader *reader, const char *name)
{
    const struct p2_report *report = &reader->report;
    uint32_t key = p2_name_key(p2_span_of(name));
    bool automatic = p2_key_is_numbered(key) || p2_span_is(p2_span_of(name), "player");
    for (size_t i = 0; i < report->count; i++)
        if (automatic || gives_name(report->diagnostics[i].line, key))
            return true;
    return report->count == PHYS2D_MAX_ERRORS;
}

static bool check_has_arrived(struct p2_reader *reader, size_t target, phys2d_id id)
{
    const struct p2_statement *statement = &reader->statement;
    const struct p2_future_body *future_body = P2_FIND_BY_ID(reader->future_bodies, id);
    if (!future_body)
        return true;
    uint64_t tick = statement->timed ? p2_ticks_in(reader->level, statement->time) : 0;
    if (statement->timed &&
        (future_body->tick < tick ||
         (future_body->tick == tick && future_body->line < reader->lines.number)))
        return true;
    return p2_fail(&reader->report, statement->target_at[target],
                   "%s is not there until line %zu adds it, at the time %s: "
                   "give this line a later time, or that time and a place below it",
                   p2_quote_name(statement->targets[target]).text, future_body->line,
                   p2_show(future_body->time).text);
}

static bool find_targets(struct p2_reader *reader, phys2d_id *id)
{
    const struct p2_statement *statement = &reader->statement;
    const phys2d_world *world = reader->level->world;
    for (size_t i = 0; i < P2_KEYWORDS[statement->keyword].name_count; i++) {
        if (!p2_find_target(world, statement, i, NULL, id))
            return !may_be_lost(reader, statement->targets[i]) &&
                   p2_find_target(world, statement, i, &reader->report, id);
        if (!check_has_arrived(reader, i, *id))
            return false;
    }
    return true;
}

static void spawn_map(struct p2_reader *reader, const struct p2_spawner *spawner)
{
    phys2d_level *level = reader->level;
    p2_spawn_map(spawner, &reader->picture, &level->namer, &level->selected);
    struct p2_map_lines lines = {reader->report.number, reader->picture.last_line};
    if (!P2_PUSH(level->script->maps, lines))
        p2_fail_for_memory(&reader->report);
}

static void spawn_bodies(struct p2_reader *reader)
{
    phys2d_level *level = reader->level;
    struct p2_statement *statement = &reader->statement;
    phys2d_id last = phys2d_body_previous(level->world, (phys2d_id){0});
    struct p2_spawner spawner = p2_spawner_for(level, statement, &reader->report);
    spawner.dry_run = statement->timed;
    if (reader->prescan.has_groups && statement->name[0] && !p2_check_group_names(&spawner))
        return;
    if (statement->keyword == P2_MAP) {
        spawn_map(reader, &spawner);
    } else {
        if (!statement->name[0])
            p2_next_name(&level->namer, level->world, statement->keyword, statement->name);
        statement->values.given |= P2_BIT(P2_NAME);
        if (p2_spawn(&spawner) && statement->timed)
            schedule(reader);
    }
    note_origins(reader, last);
}

static void build_action(struct p2_reader *reader, phys2d_id target)
{
    if (!p2_check_target(reader->level, &reader->statement, target, &reader->report))
        return;
    if (reader->statement.timed)
        schedule(reader);
    else
        p2_select(reader->level, &reader->statement, target);
}

void p2_build_line(struct p2_reader *reader)
{
    phys2d_id target = {0};
    if (!p2_reader_parse(reader) || !find_targets(reader, &target))
        return;
    if (reader->keyword == P2_TITLE)
        take_title(reader);
    else if (reader->keyword == P2_ABOUT)
        take_text(reader, &reader->about);
    else if (p2_is_in(reader->keyword, P2_BODIES))
        spawn_bodies(reader);
    else
        build_action(reader, target);
}
