#include "plots.h"

#include <string.h>

/* A sample of a group or of the world costs a pass over all bodies. So a world of many is sampled
 * less often, and one of very many only for the plots on screen. */
enum { MANY_BODIES = 500, VERY_MANY_BODIES = 2000 };
static const double sample_rate = 60, crowded_rate = 15; /* a second, at most */

static const struct {
    enum topic topic;
    const char *quantity, *against;
} standard[] = {
    {TOPIC_WORLD, "energy", ""}, {TOPIC_WORLD, "kinetic", ""}, {TOPIC_WORLD, "px", ""},
    {TOPIC_WORLD, "py", ""},     {TOPIC_POSITION, "x", ""},    {TOPIC_POSITION, "y", ""},
    {TOPIC_VELOCITY, "vx", ""},  {TOPIC_VELOCITY, "vy", ""},   {TOPIC_PHASE, "vx", "x"},
    {TOPIC_PHASE, "vy", "y"},
};
_Static_assert(MAX_OWN_PLOTS + COUNT(standard) == MAX_PLOTS, "there is room for every plot");

static bool is_of_selected(const struct plot *plot)
{
    return plot->topic >= TOPIC_POSITION;
}

static const char *unit_of(const char *name)
{
    phys2d_quantity quantity = PHYS2D_INIT(phys2d_quantity);
    for (size_t i = 0; phys2d_quantity_get(i, &quantity) == PHYS2D_OK; i++)
        if (strcmp(quantity.name, name) == 0)
            return quantity.unit;
    return "";
}

static bool can_share_axes(const struct plot *a, const struct plot *b)
{
    return a->topic == b->topic && !is_of_selected(a) && a->kind == PHYS2D_CURVE &&
           b->kind == PHYS2D_CURVE && strcmp(a->unit, b->unit) == 0 &&
           strcmp(a->against, b->against) == 0;
}

/* Returns true if the plot differs from the one that had its place. */
static bool add_plot(struct plots *plots, enum topic topic, const phys2d_plot *asked)
{
    struct plot plot = {.topic = topic, .kind = (phys2d_plot_kind)asked->kind};
    format(plot.subject, NAME_SIZE, "%s", asked->subject);
    format(plot.quantity, NAME_SIZE, "%s", asked->quantity);
    format(plot.against, NAME_SIZE, "%s", asked->against);
    format(plot.unit, UNIT_SIZE, "%s", asked->unit);
    format(plot.against_unit, UNIT_SIZE, "%s", asked->against_unit);

    struct chart *last = plots->chart_count > 0 ? &plots->charts[plots->chart_count - 1] : NULL;
    if (last && last->count < MAX_CURVES && can_share_axes(&plots->at[last->first], &plot))
        last->count++;
    else
        plots->charts[plots->chart_count++] = (struct chart){.first = plots->count, .count = 1};
    bool differs = memcmp(&plots->at[plots->count], &plot, sizeof plot) != 0;
    plots->at[plots->count++] = plot;
    return differs;
}

void plots_load(struct plots *plots, const phys2d_level *level)
{
    bool changed = false;
    plots->count = plots->chart_count = 0;
    phys2d_plot asked = PHYS2D_INIT(phys2d_plot);
    while (plots->count < MAX_OWN_PLOTS &&
           phys2d_level_plot(level, plots->count, &asked) == PHYS2D_OK)
        changed |= add_plot(plots, TOPIC_OWN, &asked);
    for (size_t i = 0; i < COUNT(standard); i++)
        changed |= add_plot(plots, standard[i].topic,
                            &(phys2d_plot){.subject = "",
                                           .quantity = standard[i].quantity,
                                           .unit = unit_of(standard[i].quantity),
                                           .against = standard[i].against,
                                           .against_unit = unit_of(standard[i].against)});
    if (changed) {
        plots->shown = plots->at[0].topic == TOPIC_OWN;
        plots->first_shown = 0;
    }
}

enum topic plots_topic(const struct plots *plots, size_t chart)
{
    return plots->at[plots->charts[chart].first].topic;
}

size_t plots_on_screen(const struct plots *plots, size_t room)
{
    size_t first = plots->first_shown, count = 0;
    while (plots->shown && count < room && first + count < plots->chart_count &&
           plots_topic(plots, first + count) == plots_topic(plots, first))
        count++;
    return count;
}

void plots_turn(struct plots *plots, size_t room)
{
    plots->first_shown += plots_on_screen(plots, room);
    plots->shown = plots->first_shown < plots->chart_count;
    if (!plots->shown)
        plots->first_shown = 0;
}

const char *plot_subject(const struct plot *plot, const phys2d_level *level, phys2d_id selected)
{
    return is_of_selected(plot) ? body_of(phys2d_level_world(level), selected).name : plot->subject;
}

static double value_of(const phys2d_level *level, const char *subject, const char *quantity)
{
    phys2d_sample sample = PHYS2D_INIT(phys2d_sample);
    (void)phys2d_level_measure(level, subject, quantity, &sample, NULL, 0);
    return sample.count > 0 ? sample.value : NAN;
}

phys2d_vec plot_measure(const struct plot *plot, const phys2d_level *level, phys2d_id selected)
{
    const char *subject = plot_subject(plot, level, selected);
    return vec(*plot->against ? value_of(level, subject, plot->against)
                              : phys2d_world_time(phys2d_level_world(level)),
               value_of(level, subject, plot->quantity));
}

static bool is_sample_due(const phys2d_world *world)
{
    return is_due(world, phys2d_body_count(world) > MANY_BODIES ? crowded_rate : sample_rate);
}

void plots_prepare(phys2d_level *level)
{
    if (is_sample_due(phys2d_level_world(level)))
        phys2d_level_end_sample(level);
}

void plots_observe(struct plots *plots, const phys2d_level *level, phys2d_id selected)
{
    const phys2d_world *world = phys2d_level_world(level);
    struct history *history = &plots->history;
    if (!is_sample_due(world))
        return;
    for (size_t i = 0; i < plots->count; i++) {
        const struct plot *plot = &plots->at[i];
        bool is_wanted = is_of_selected(plot) || phys2d_body_count(world) <= VERY_MANY_BODIES ||
                         (plots->shown && plot->topic == plots_topic(plots, plots->first_shown));
        if (plot->kind == PHYS2D_CURVE)
            history->points[i][history->next] =
                is_wanted ? plot_measure(plot, level, selected) : vec(NAN, NAN);
    }
    history->times[history->next] = phys2d_world_time(world);
    history->selected[history->next] = selected;
    history->next = (history->next + 1) % MAX_SAMPLES;
    history->count += history->count < MAX_SAMPLES;
}

static size_t place_of(const struct history *history, size_t age)
{
    return (history->next + MAX_SAMPLES - 1 - age) % MAX_SAMPLES;
}

void plots_rewind(struct plots *plots, double time)
{
    struct history *history = &plots->history;
    for (; history->count > 0 && history->times[place_of(history, 0)] > time; history->count--)
        history->next = place_of(history, 0);
}

bool plots_recall(const struct plots *plots, size_t index, size_t age, double since,
                  phys2d_id selected, phys2d_vec *point)
{
    const struct history *history = &plots->history;
    if (age >= history->count || history->times[place_of(history, age)] < since)
        return false;
    size_t place = place_of(history, age);
    bool is_of_another =
        is_of_selected(&plots->at[index]) && !same_body(history->selected[place], selected);
    *point = is_of_another ? vec(NAN, NAN) : history->points[index][place];
    return true;
}
