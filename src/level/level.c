/* Creating, copying and destroying a level, and its getters. */
#include "level/level.h"
#include "level/play/firings.h"
#include "level/play/targets.h"
#include "level/read/parse.h"

#include "base/record.h"

phys2d_level *p2_level_new(void)
{
    phys2d_level *level = calloc(1, sizeof *level);
    struct p2_script *script = calloc(1, sizeof *script);
    if (!level || !script) {
        free(level);
        free(script);
        return NULL;
    }
    atomic_init(&script->users, 1);
    p2_defaults_reset(&script->defaults);
    level->script = script;
    level->namer.taken = &script->numbered_names;
    level->namer.also_taken = &level->typed_names;
    return level;
}

static void release_script(struct p2_script *script)
{
    if (atomic_fetch_sub(&script->users, 1) > 1)
        return;
    phys2d_text_free(&script->title);
    phys2d_text_free(&script->about);
    P2_FREE(script->words.bytes);
    P2_FREE_ARRAYS(P2_SCRIPT_ARRAYS, script);
    free(script);
}

void phys2d_level_destroy(phys2d_level *level)
{
    if (!level)
        return;
    phys2d_world_destroy(level->world);
    release_script(level->script);
    P2_FREE_ARRAYS(P2_LEVEL_ARRAYS, level);
    p2_statement_free(&level->action);
    free(level);
}

static phys2d_status return_level(phys2d_level *made, bool whole, phys2d_level **level)
{
    if (!whole) {
        phys2d_level_destroy(made);
        return PHYS2D_ERR_MEMORY;
    }
    *level = made;
    return PHYS2D_OK;
}

/* Notes the names and walls that the world came with. */
static bool register_bodies(phys2d_level *level)
{
    size_t walls = 0;
    p2_indices *names = &level->script->numbered_names;
    for (phys2d_id id = {0}; (id = phys2d_body_next(level->world, id)).bits;) {
        phys2d_body body = p2_body_read(level->world, id);
        walls += (body.flags & PHYS2D_WALL) != 0;
        uint32_t key = p2_name_key(p2_span_of(body.name));
        if (p2_key_is_numbered(key) && !P2_PUSH(*names, key))
            return false;
    }
    p2_sort_indices(names);

    phys2d_settings settings = PHYS2D_INIT(phys2d_settings);
    (void)phys2d_world_settings(level->world, &settings);
    level->rate = settings.rate;
    level->closed = P2_BIT(walls) - 1 == P2_ALL_WALLS;
    level->selected = p2_first_to_steer(level->world, (phys2d_id){0});
    return true;
}

phys2d_status phys2d_level_create(const phys2d_world *world, phys2d_level **level)
{
    if (!world || !level)
        return PHYS2D_ERR_RANGE;
    phys2d_level *made = p2_level_new();
    bool whole =
        made && phys2d_world_copy(world, &made->world) == PHYS2D_OK && register_bodies(made);
    return return_level(made, whole, level);
}

phys2d_status phys2d_level_copy(const phys2d_level *level, phys2d_level **copy)
{
    if (!level || !copy)
        return PHYS2D_ERR_RANGE;
    phys2d_level *made = malloc(sizeof *made);
    if (!made)
        return PHYS2D_ERR_MEMORY;
    *made = *level;
    made->world = NULL;
    made->action = (struct p2_statement){0};
    made->namer.also_taken = &made->typed_names;
    atomic_fetch_add(&made->script->users, 1);
    bool whole = true;
#define DUPLICATE(type, array)                                                                     \
    p2_fill_bytes(&made->array, 0, sizeof made->array);                                            \
    whole = whole && P2_COPY(made->array, level->array);
    P2_LEVEL_ARRAYS(DUPLICATE)
    whole = whole && phys2d_world_copy(level->world, &made->world) == PHYS2D_OK;
    return return_level(made, whole, copy);
}

size_t phys2d_level_bytes(const phys2d_level *level)
{
    size_t bytes = sizeof *level + phys2d_world_bytes(level->world);
#define MEASURE(type, array) bytes += level->array.count * sizeof *level->array.at;
    P2_LEVEL_ARRAYS(MEASURE)
    return bytes;
}

phys2d_world *phys2d_level_world(const phys2d_level *level)
{
    return level->world;
}

const char *phys2d_level_title(const phys2d_level *level)
{
    return level->script->title.bytes ? level->script->title.bytes : "";
}

const char *phys2d_level_about(const phys2d_level *level)
{
    return level->script->about.bytes ? level->script->about.bytes : "";
}

/* A program may have removed the selected ball, or added the first, behind the level's back. */
phys2d_id phys2d_level_selected(const phys2d_level *level)
{
    if (p2_can_be_steered(level->world, level->selected))
        return level->selected;
    return p2_first_to_steer(level->world, (phys2d_id){0});
}

phys2d_control phys2d_level_control(const phys2d_level *level)
{
    return level->control;
}

size_t phys2d_level_pending(const phys2d_level *level)
{
    return level->script->actions.count - level->next_action + level->forces.count +
           p2_pending_firings(level);
}

const struct p2_origin *p2_origin_find(const struct p2_script *script, phys2d_id id)
{
    return P2_FIND_BY_ID(script->origins, id);
}

phys2d_status phys2d_level_origin(const phys2d_level *level, phys2d_id id, phys2d_origin *origin)
{
    phys2d_body body = PHYS2D_INIT(phys2d_body);
    phys2d_status status = level ? phys2d_body_get(level->world, id, &body) : PHYS2D_ERR_RANGE;
    if (status != PHYS2D_OK)
        return status;

    const struct p2_script *script = level->script;
    const struct p2_origin *found = p2_origin_find(script, id);
    size_t line = found ? (size_t)found->line : body.flags & PHYS2D_WALL ? script->world_line : 0;
    phys2d_origin whole = {sizeof whole, line, line, found && found->alone};
    for (size_t i = 0; i < script->maps.count; i++)
        if (script->maps.at[i].first == line)
            whole.last_line = script->maps.at[i].last;
    return p2_record_copy(origin, &whole);
}
