/* Saving a level: the present state, written as a level that starts from it. */
#include "level/play/targets.h"
#include "level/read/lines.h"
#include "level/read/parse.h"
#include "level/read/reader.h"
#include "level/write/future.h"
#include "level/write/print.h"

static bool differs(const struct p2_values *values, const struct p2_values *standard,
                    const struct p2_option *option)
{
    if (option->type == P2_LABEL || option->mark || (values->body.flags & option->zero_mark))
        return true;
    size_t size = option->type == P2_PAIR ? sizeof(phys2d_vec) : sizeof(double);
    return memcmp(p2_field(values, option), p2_field(standard, option), size) != 0;
}

/* Gives the statement the options that the format's own defaults would not. */
static void give_what_differs(struct p2_statement *statement)
{
    struct p2_values *values = &statement->values;
    struct p2_values standard = p2_standard_values(statement->keyword);
    if (p2_is_in(statement->keyword, P2_OUTLINE_LIKE))
        standard.body.radius = p2_standard_thickness(&values->body);
    values->given = (struct p2_option_set){0};
    for (size_t i = 0; i < P2_OPTION_COUNT; i++)
        if (p2_is_in(statement->keyword, P2_OPTIONS[i].keywords) &&
            differs(values, &standard, &P2_OPTIONS[i]))
            p2_add_option(&values->given, i);
}

static void begin(struct p2_writer *writer, enum p2_keyword_id keyword, const phys2d_vec *pairs,
                  size_t count)
{
    struct p2_statement *statement = &writer->statement;
    statement->keyword = keyword;
    statement->values = p2_standard_values(keyword);
    if (P2_RESIZE(statement->pairs, count))
        p2_copy_bytes(statement->pairs.at, pairs, count * sizeof *pairs);
    else
        writer->text.failed = true;
}

static void print(struct p2_writer *writer)
{
    give_what_differs(&writer->statement);
    p2_print_statement(&writer->text, &writer->statement);
}

static void print_line(struct p2_writer *writer)
{
    print(writer);
    p2_put(&writer->text, "\n");
}

static void write_body(struct p2_writer *writer, const phys2d_body *body)
{
    struct p2_statement *statement = &writer->statement;
    if (p2_joins(body->kind)) {
        enum p2_keyword_id keyword = (enum p2_keyword_id)body->kind;
        begin(writer, keyword, keyword == P2_HINGE ? &body->position : &body->axis,
              P2_KEYWORDS[keyword].number_count / 2);
        statement->targets[1][0] = '\0';
        p2_copy_name(writer->world, body->a, statement->targets[0]);
        p2_copy_name(writer->world, body->b, statement->targets[1]);
    } else if (body->kind == PHYS2D_BALL || body->kind == PHYS2D_ARC) {
        begin(writer, (enum p2_keyword_id)body->kind, &body->position, 1);
    } else {
        begin(writer, (enum p2_keyword_id)body->kind, body->points, body->point_count);
    }
    statement->values.body = *body;
    memcpy(statement->name, body->name, strlen(body->name) + 1);
    print(writer);
}

static phys2d_status finish(struct p2_writer *writer, phys2d_text *text)
{
    p2_statement_free(&writer->statement);
    return p2_buffer_finish(&writer->text, text);
}

phys2d_status phys2d_body_write(const phys2d_world *world, phys2d_id id, phys2d_text *statement)
{
    phys2d_body body = PHYS2D_INIT(phys2d_body);
    phys2d_status status = statement ? phys2d_body_get(world, id, &body) : PHYS2D_ERR_RANGE;
    if (status != PHYS2D_OK)
        return status;
    if (body.flags & PHYS2D_WALL)
        return PHYS2D_ERR_KIND;
    struct p2_writer writer = {.world = world};
    write_body(&writer, &body);
    return finish(&writer, statement);
}

static void write_text(struct p2_writer *writer, const char *keyword, const char *text)
{
    if (!*text)
        return;
    p2_put(&writer->text, keyword);
    p2_put(&writer->text, text);
    p2_put(&writer->text, "\n");
}

static void write_world(struct p2_writer *writer)
{
    phys2d_settings settings = PHYS2D_INIT(phys2d_settings);
    (void)phys2d_world_settings(writer->world, &settings);
    begin(writer, P2_WORLD, &settings.size, 1);
    struct p2_values *values = &writer->statement.values;
    values->world = settings;
    for (unsigned side = 0; P2_WALL_NAMES[side]; side++) {
        phys2d_body wall =
            p2_body_read(writer->world, phys2d_body_find(writer->world, P2_WALL_NAMES[side]));
        if (!(wall.flags & PHYS2D_WALL))
            values->walls &= ~(int64_t)P2_BIT(side);
    }
    print_line(writer);
}

/* Links and joints come last, where the reader puts them, so that saving a saved level changes
 * nothing. */
static void write_bodies(struct p2_writer *writer, bool links)
{
    for (phys2d_id id = {0}; (id = phys2d_body_next(writer->world, id)).bits;) {
        phys2d_body body = p2_body_read(writer->world, id);
        if ((body.flags & PHYS2D_WALL) || p2_joins(body.kind) != links)
            continue;
        write_body(writer, &body);
        p2_put(&writer->text, "\n");
    }
}

static void write_selection(struct p2_writer *writer, const phys2d_level *level)
{
    begin(writer, P2_SELECT, NULL, 0);
    writer->statement.values.control = level->control;
    if (!p2_copy_name(level->world, phys2d_level_selected(level), writer->statement.targets[0]))
        return;
    print_line(writer);
}

static void write_game(struct p2_writer *writer, const phys2d_level *level)
{
    const struct p2_script *script = level->script;
    struct p2_statement *statement = &writer->statement;
    begin(writer, P2_VIEW, NULL, 0);
    statement->values.body.flags = script->follows ? P2_FOLLOWS : 0;
    statement->values.width = script->view_width;
    if (script->follows || script->view_width > 0)
        print_line(writer);
    write_text(writer, "next ", phys2d_level_next(level));
    for (size_t i = 0; i < script->labels.count; i++) {
        begin(writer, P2_SCENE_LABEL, &script->labels.at[i].position, 1);
        statement->text = p2_span_of(p2_words_at(script, script->labels.at[i].text));
        print_line(writer);
    }
    for (size_t i = 0; i < script->counters.count; i++) {
        begin(writer, P2_COUNTER, NULL, 0);
        (void)stpcpy(statement->targets[0], p2_words_at(script, script->counters.at[i].name));
        statement->number = level->counters.at[i];
        print_line(writer);
    }
}

struct saved_text {
    phys2d_text text;
    phys2d_error_handler *handler;
    void *context;
};

/* The caller never sees the rejected text, so the error names the body in place of a line. */
static void relay_error(void *context, const phys2d_error *error)
{
    const struct saved_text *saved = context;
    struct p2_lines lines = p2_lines_of(saved->text);
    while (lines.number < error->line && p2_next_line(&lines))
        continue;
    struct p2_words words = p2_words_of(lines.line);
    while (p2_more_words(&words) && !p2_take_equals(&words))
        p2_take_word(&words);

    char message[2 * P2_MESSAGE_SIZE];
    (void)snprintf(message, sizeof message, "this moment cannot be saved as a level, for %s: %s",
                   p2_more_words(&words) ? p2_quote(words.word).text : "its size", error->message);
    if (saved->handler)
        saved->handler(saved->context, &(phys2d_error){sizeof *error, 0, 0, message});
}

phys2d_status phys2d_level_write(const phys2d_level *level, phys2d_text *text,
                                 phys2d_error_handler *handler, void *context)
{
    if (!level || !text)
        return PHYS2D_ERR_RANGE;
    struct p2_writer writer = {.world = level->world};
    write_text(&writer, "title ", phys2d_level_title(level));
    write_text(&writer, "about ", phys2d_level_about(level));
    write_world(&writer);
    write_bodies(&writer, false);
    write_bodies(&writer, true);
    write_selection(&writer, level);
    write_game(&writer, level);
    p2_write_future(&writer, level);

    /* Reading it back is the one sure proof that it will open. */
    struct saved_text saved = {.handler = handler, .context = context};
    phys2d_level *read_back = NULL;
    phys2d_status status = finish(&writer, &saved.text);
    if (status == PHYS2D_OK)
        status = p2_read_unseen(saved.text, &read_back, relay_error, &saved);
    phys2d_level_destroy(read_back);
    if (status == PHYS2D_OK)
        *text = saved.text;
    else
        phys2d_text_free(&saved.text);
    return status;
}
