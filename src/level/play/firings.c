#include "level/play/firings.h"
#include "level/groups.h"

#include <math.h>

static bool is_active(const struct p2_rule *rule, double time)
{
    return time >= rule->from && time < rule->until;
}

static bool includes(const struct p2_script *script, struct p2_subject subject, const char *name)
{
    const char *wanted = p2_words_at(script, subject.name);
    return !*wanted || (subject.is_group ? p2_is_member(name, wanted) : p2_same_name(name, wanted));
}

static bool names_pair(const struct p2_script *script, const struct p2_rule *rule,
                       const char *first, const char *second)
{
    return includes(script, rule->subjects[0], first) &&
           includes(script, rule->subjects[1], second);
}

/* The body that an event gives a rule as "it", or the zero id if the rule does not fire. */
static phys2d_id match(const struct p2_script *script, const struct p2_rule *rule,
                       const phys2d_event *event)
{
    _Static_assert((int)P2_ON_HIT == PHYS2D_IMPACT && (int)P2_ON_LEAVE == PHYS2D_LEAVE,
                   "the first triggers are the kinds of event");
    if (!p2_has_it(rule->trigger) || event->kind != rule->trigger || !is_active(rule, event->time))
        return (phys2d_id){0};
    if (rule->trigger == P2_ON_HIT && names_pair(script, rule, event->a_name, event->b_name))
        return event->b;
    return names_pair(script, rule, event->b_name, event->a_name) ? event->a : (phys2d_id){0};
}

/* Returns how many firings the world's events cause, and appends them unless the queue is NULL.
 * SIZE_MAX if out of memory. */
static size_t match_events(const phys2d_level *level, p2_firings *queue)
{
    const struct p2_script *script = level->script;
    if (!script->watches_events || level->events_queued)
        return 0;
    size_t count = 0;
    uint64_t now = phys2d_world_ticks(level->world);
    phys2d_event event = PHYS2D_INIT(phys2d_event);
    for (size_t i = 0; phys2d_event_get(level->world, i, &event) == PHYS2D_OK; i++) {
        for (uint32_t rule = 0; rule < script->rules.count; rule++) {
            phys2d_id it = match(script, &script->rules.at[rule], &event);
            count += it.bits != 0;
            if (it.bits && queue &&
                !P2_PUSH(*queue, (struct p2_firing){now, event.time, it, rule, 0}))
                return SIZE_MAX;
        }
    }
    return count;
}

static int compare_firings(const void *first, const void *second, const void *context)
{
    (void)context;
    const struct p2_firing *a = first, *b = second;
    if (a->tick != b->tick)
        return a->tick < b->tick ? -1 : 1;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    if (a->rule != b->rule)
        return a->rule < b->rule ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

bool p2_queue_world_events(const phys2d_level *level, p2_firings *queue)
{
    size_t count = queue->count;
    if (match_events(level, queue) == SIZE_MAX) {
        queue->count = count;
        return false;
    }
    for (uint32_t i = 0; i < queue->count; i++)
        queue->at[i].serial = i;
    P2_SORT(*queue, compare_firings, NULL);
    return true;
}

static bool reaches(double before, double after, double mark)
{
    return (before < mark && after >= mark) || (before > mark && after <= mark);
}

static bool queue_rules(phys2d_level *level, enum p2_trigger trigger, uint32_t source,
                        double before, double after)
{
    const struct p2_script *script = level->script;
    if (!P2_RESERVE(level->queue, level->queue.count + script->rules.count))
        return false;
    struct p2_firing firing = {.tick = phys2d_world_ticks(level->world) + 1,
                               .time = phys2d_world_time(level->world)};
    for (; firing.rule < script->rules.count; firing.rule++) {
        const struct p2_rule *rule = &script->rules.at[firing.rule];
        uint32_t *repeats = &level->rule_states.at[firing.rule].repeats;
        if (rule->trigger != trigger || rule->source != source || !is_active(rule, firing.time) ||
            (trigger == P2_ON_COUNT && !reaches(before, after, rule->number)) ||
            *repeats == P2_MAX_REPEATS)
            continue;
        ++*repeats;
        level->queue.at[level->queue.count++] = firing;
    }
    return true;
}

bool p2_queue_key(phys2d_level *level, enum p2_trigger trigger, uint32_t key)
{
    return queue_rules(level, trigger, key, 0, 0);
}

bool p2_queue_count(phys2d_level *level, uint32_t counter, double before, double after)
{
    return queue_rules(level, P2_ON_COUNT, counter, before, after);
}

double p2_nearest_tick(const phys2d_level *level, double time)
{
    return floor(time * level->rate + 0.5);
}

double p2_next_firing(const phys2d_level *level, size_t rule)
{
    const struct p2_rule *every = &level->script->rules.at[rule];
    double time = every->from + (double)level->rule_states.at[rule].next * every->number;
    bool fires = every->trigger == P2_ON_TIME &&
                 p2_nearest_tick(level, time) < p2_nearest_tick(level, every->until);
    return fires ? time : (double)INFINITY;
}

void p2_start_rule(phys2d_level *level, size_t rule)
{
    const struct p2_rule *every = &level->script->rules.at[rule];
    uint64_t *next = &level->rule_states.at[rule].next;
    double early = -every->from - 1 / level->rate;
    if (every->trigger == P2_ON_TIME && early > 0)
        *next = (uint64_t)(early / every->number);
    while (p2_nearest_tick(level, p2_next_firing(level, rule)) < 0)
        ++*next;
}

size_t p2_pending_firings(const phys2d_level *level)
{
    size_t count = level->queue.count + match_events(level, NULL);
    for (size_t rule = 0; rule < level->script->rules.count; rule++)
        count += isfinite(p2_next_firing(level, rule)) != 0;
    return count;
}
