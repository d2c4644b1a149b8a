#include "level/read/prescan.h"
#include "level/read/reader.h"
#include "world/add.h"

static const vec CELL = {1, 2}; /* m, of a map in a level with no world */

/* The lines that most large levels are made of. They are counted without being parsed. */
static const uint64_t SIMPLE = P2_BIT(P2_BALL) | P2_BIT(P2_SEGMENT) | P2_JOINING;

/* Only a name can be an option's value and look like ball7. */
static void note_numbered_name(struct p2_reader *reader)
{
    p2_indices *names = &reader->level->script->numbered_names;
    struct p2_span rest = p2_span_before(reader->words.rest, '#');
    while ((rest.at = p2_span_before(rest, '=').end) < rest.end && ++rest.at < rest.end) {
        if (p2_is_digit(*rest.at) || *rest.at == '-')
            continue;
        uint32_t key = p2_name_key(p2_words_of(rest).word);
        if (!p2_key_is_numbered(key))
            continue;
        if (!P2_PUSH(*names, key))
            p2_fail_for_memory(&reader->report);
        return;
    }
}

static void prescan_bodies(struct p2_reader *reader)
{
    struct p2_prescan *prescan = &reader->prescan;
    struct p2_statement *statement = &reader->statement;
    note_numbered_name(reader);
    prescan->has_links |= p2_is_in(reader->keyword, P2_MESHES | P2_BIT(P2_LINK));
    if (p2_is_in(reader->keyword, SIMPLE)) {
        statement->keyword = reader->keyword;
        statement->keyword_at = reader->words.word.at;
        prescan->points += reader->keyword == P2_SEGMENT ? 2 : 0;
    } else if (!p2_reader_parse(reader)) {
        return;
    } else if (p2_is_in(statement->keyword, P2_OUTLINE_LIKE)) {
        prescan->points +=
            statement->keyword == P2_ARC ? P2_ARC_CHORDS + 1 : statement->pairs.count;
    }

    if (prescan->points > PHYS2D_MAX_POINTS)
        p2_fail(&reader->report, statement->keyword_at,
                "this %s takes the level past the limit of %d points: use fewer",
                P2_KEYWORDS[statement->keyword].name, PHYS2D_MAX_POINTS);
    prescan->past_limit = prescan->points > PHYS2D_MAX_POINTS ||
                          !p2_count_bodies(statement, &prescan->bodies, &reader->report);
}

static void prescan_map(struct p2_reader *reader)
{
    reader->prescan.cells += (uint64_t)reader->picture.columns * reader->picture.rows;
    reader->prescan.past_limit = reader->prescan.cells > P2_MAX_MAP_CELLS;
    if (reader->prescan.past_limit)
        p2_fail(&reader->report, reader->words.word.at,
                "this \"map\" takes the level past the limit of %d cells: draw it smaller",
                P2_MAX_MAP_CELLS);

    vec *size = &reader->prescan.map_size;
    size->x = p2_max(size->x, CELL.x * (double)reader->picture.columns);
    size->y = p2_max(size->y, CELL.y * (double)reader->picture.rows);
    note_numbered_name(reader);
}

static void prescan_world(struct p2_reader *reader)
{
    size_t *world_line = &reader->level->script->world_line;
    if (*world_line) {
        p2_fail(&reader->report, reader->words.word.at,
                "there is already a \"world\", on line %zu: keep one of the two", *world_line);
        return;
    }
    *world_line = reader->lines.number;
    reader->prescan.world_is_good = p2_reader_parse(reader);
    if (!reader->prescan.world_is_good)
        return;
    reader->prescan.world = reader->statement.values;
    reader->prescan.world.world.size = reader->statement.pairs.at[0];
}

/* The bodies of a rule are counted once. */
static void prescan_action(struct p2_reader *reader)
{
    const struct p2_statement *action = &reader->statement;
    if (action->keyword == P2_REMOVE)
        reader->prescan.opens_a_wall |=
            p2_find_choice(p2_span_of(action->targets[0]), P2_WALL_NAMES) >= 0;
    else if (p2_is_in(action->keyword, P2_BODIES))
        prescan_bodies(reader);
}

void p2_prescan_line(struct p2_reader *reader)
{
    reader->prescan.has_groups |= p2_is_in(reader->keyword, P2_GROUPS);
    if (reader->keyword == P2_WORLD)
        prescan_world(reader);
    else if (reader->keyword == P2_MAP)
        prescan_map(reader);
    else if (p2_is_in(reader->keyword, P2_BODIES))
        prescan_bodies(reader);
    else if (reader->keyword == P2_KEYWORD_COUNT)
        p2_reader_parse(reader);
    else if (p2_is_in(reader->keyword, P2_BIT(P2_REMOVE) | P2_RULES) && p2_reader_parse(reader))
        prescan_action(reader);
}

bool p2_make_world(struct p2_reader *reader)
{
    phys2d_level *level = reader->level;
    const struct p2_prescan *prescan = &reader->prescan;
    bool from_map = !level->script->world_line && prescan->map_size.x > 0;
    bool known = prescan->world_is_good || from_map;

    /* With no good world, the other lines are still checked, in a stand-in. */
    struct p2_values values = prescan->world;
    if (!prescan->world_is_good) {
        values = from_map ? level->script->defaults.of[P2_WORLD] : p2_standard_values(P2_WORLD);
        values.world.size = from_map ? prescan->map_size : vec_add(prescan->map_size, CELL);
    }
    values.world.walls = values.walls != 0;
    if (phys2d_world_create(&values.world, &level->world) != PHYS2D_OK ||
        (!prescan->past_limit && !p2_make_room_for_balls(level->world, prescan->bodies)))
        return p2_fail_for_memory(&reader->report);

    for (unsigned side = 0; P2_WALL_NAMES[side]; side++)
        if (!((uint64_t)values.walls & P2_BIT(side)))
            (void)phys2d_body_remove(level->world,
                                     phys2d_body_find(level->world, P2_WALL_NAMES[side]));
    level->script->walled = values.world.walls;
    level->rate = values.world.rate;
    level->closed = known && values.walls == P2_ALL_WALLS && !prescan->opens_a_wall;
    return true;
}
