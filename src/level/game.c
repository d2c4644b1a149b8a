/* The getters of game.h. */
#include "base/record.h"
#include "level/level.h"

phys2d_status phys2d_level_key(const phys2d_level *level, size_t index, phys2d_key *key)
{
    if (!level || index >= level->script->key_rules.count)
        return PHYS2D_ERR_RANGE;
    const struct p2_script *script = level->script;
    const struct p2_rule *rule = &script->rules.at[script->key_rules.at[index]];
    phys2d_key whole = {sizeof whole, P2_KEY_NAMES[rule->source],
                        p2_words_at(script, rule->action.words),
                        (level->game.held_keys & P2_BIT(rule->source)) != 0};
    return p2_record_copy(key, &whole);
}

phys2d_status phys2d_level_counter(const phys2d_level *level, size_t index,
                                   phys2d_named_counter *counter)
{
    if (!level || index >= level->counters.count)
        return PHYS2D_ERR_RANGE;
    struct p2_declaration declared = level->script->counters.at[index];
    phys2d_named_counter whole = {sizeof whole, p2_words_at(level->script, declared.name),
                                  level->counters.at[index], declared.line};
    return p2_record_copy(counter, &whole);
}

phys2d_status phys2d_level_label(const phys2d_level *level, size_t index, phys2d_label *label)
{
    if (!level || index >= level->script->labels.count)
        return PHYS2D_ERR_RANGE;
    struct p2_label held = level->script->labels.at[index];
    phys2d_label whole = {sizeof whole, held.position, p2_words_at(level->script, held.text)};
    return p2_record_copy(label, &whole);
}

phys2d_status phys2d_level_message(const phys2d_level *level, phys2d_message *message)
{
    if (!level)
        return PHYS2D_ERR_RANGE;
    const struct p2_game *game = &level->game;
    phys2d_message whole = {sizeof whole, game->message.text, game->message.time,
                            game->message_count};
    return p2_record_copy(message, &whole);
}

phys2d_status phys2d_level_outcome(const phys2d_level *level, phys2d_outcome *outcome)
{
    if (!level)
        return PHYS2D_ERR_RANGE;
    const struct p2_game *game = &level->game;
    phys2d_outcome whole = {sizeof whole, game->result, game->ending.time, game->ending.text,
                            game->goal};
    return p2_record_copy(outcome, &whole);
}

phys2d_status phys2d_level_camera(const phys2d_level *level, phys2d_camera *camera)
{
    if (!level)
        return PHYS2D_ERR_RANGE;
    phys2d_camera whole = {sizeof whole, level->script->follows, level->script->view_width};
    return p2_record_copy(camera, &whole);
}

const char *phys2d_level_next(const phys2d_level *level)
{
    return p2_words_at(level->script, level->script->next_level);
}
