#include "level/build/build.h"
#include "level/build/display.h"
#include "level/build/map.h"
#include "level/build/references.h"
#include "level/build/rules.h"
#include "level/play/actions.h"
#include "level/play/play.h"
#include "level/write/print.h"

bool p2_check_room(struct p2_reader *reader, size_t count, const char *what)
{
    return count < P2_MAX_DECLARED ||
           p2_fail(&reader->report, reader->words.word.at,
                   "this line takes the level past the limit of %d %s: use fewer", P2_MAX_DECLARED,
                   what);
}

/* The buffer is checked after each string, since the next line may read it. */
static size_t end_words(struct p2_reader *reader, size_t start)
{
    struct p2_buffer *words = &reader->level->script->words;
    p2_put_code(words, '\0');
    return !words->failed || p2_fail_for_memory(&reader->report) ? start : 0;
}

size_t p2_keep_words(struct p2_reader *reader, struct p2_span text)
{
    struct p2_buffer *words = &reader->level->script->words;
    size_t start = words->bytes.count;
    p2_put_showable(words, text);
    return end_words(reader, start);
}

struct p2_action p2_keep_action(struct p2_reader *reader, bool on_group)
{
    struct p2_buffer *words = &reader->level->script->words;
    size_t start = words->bytes.count;
    p2_print_statement(words, &reader->statement);
    return (struct p2_action){0, (uint32_t)reader->lines.number, on_group,
                              end_words(reader, start)};
}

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

static void schedule(struct p2_reader *reader, bool on_group)
{
    struct p2_action action = p2_keep_action(reader, on_group);
    action.tick = p2_ticks_in(reader->level, reader->statement.time);
    if (!P2_PUSH(reader->level->script->actions, action))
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
        p2_add_option(&statement->values.given, P2_NAME);
        if (p2_spawn(&spawner) && statement->timed)
            schedule(reader, false);
    }
    note_origins(reader, last);
}

static void build_action(struct p2_reader *reader)
{
    struct p2_reference target = {0};
    if (!p2_check_references(reader, &target))
        return;
    if (p2_is_in(reader->keyword, P2_BODIES))
        spawn_bodies(reader);
    else if (reader->statement.timed)
        schedule(reader, target.is_group);
    else
        p2_select(reader->level, &reader->statement, target.sample);
}

void p2_build_line(struct p2_reader *reader, enum p2_stage stage)
{
    if (!p2_reader_parse(reader))
        return;
    if (reader->keyword == P2_TITLE)
        take_title(reader);
    else if (reader->keyword == P2_ABOUT)
        take_text(reader, &reader->about);
    else if (reader->keyword == P2_COUNTER)
        p2_declare_counter(reader);
    else if (p2_is_in(reader->keyword, P2_DISPLAYS))
        p2_build_display(reader);
    else if (!reader->statement.is_rule)
        build_action(reader);
    else if (stage == P2_STAGE_BODIES)
        p2_declare_group(reader);
    else
        p2_build_rule(reader);
}
