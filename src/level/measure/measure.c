/* The calls of measure.h. A mean is an exact sum, so the order of the members cannot matter. */
#include "base/record.h"
#include "geometry/exact_sum.h"
#include "level/groups.h"
#include "level/measure/quantities.h"

phys2d_status phys2d_quantity_get(size_t index, phys2d_quantity *quantity)
{
    const struct p2_quantity *row = P2_QUANTITIES;
    for (; row->name && index > 0; index--)
        row++;
    phys2d_quantity whole = {sizeof whole, row->name, row->unit, row->of_body != NULL,
                             row->of_world != NULL};
    return row->name ? p2_record_copy(quantity, &whole) : PHYS2D_ERR_RANGE;
}

static uint32_t counter_meant(const struct p2_script *script, const char *subject, const char *name)
{
    return *subject ? P2_NONE : p2_find_declared(script, &script->counters, name);
}

static const char *unit_of(const struct p2_script *script, const char *subject, const char *name)
{
    const struct p2_quantity *quantity = p2_find_quantity(p2_span_of(name), !*subject);
    return quantity && counter_meant(script, subject, name) == P2_NONE ? quantity->unit : "";
}

phys2d_status phys2d_level_plot(const phys2d_level *level, size_t index, phys2d_plot *plot)
{
    if (!level || index >= level->script->plots.count)
        return PHYS2D_ERR_RANGE;
    const struct p2_script *script = level->script;
    const struct p2_plot *held = &script->plots.at[index];
    phys2d_plot whole = {.struct_size = sizeof whole,
                         .kind = held->kind,
                         .subject = p2_words_at(script, held->subject.name),
                         .quantity = p2_words_at(script, held->quantity),
                         .against = p2_words_at(script, held->against)};
    whole.unit = unit_of(script, whole.subject, whole.quantity);
    whole.against_unit = unit_of(script, whole.subject, whole.against);
    return p2_record_copy(plot, &whole);
}

struct mean {
    struct p2_exact sum;
    double *values;
    size_t count, capacity;
};

static void add_value(struct mean *mean, double value)
{
    p2_exact_add(&mean->sum, value);
    if (mean->count < mean->capacity)
        mean->values[mean->count] = value;
    mean->count++;
}

static void add_body(struct mean *mean, const phys2d_level *level,
                     const struct p2_quantity *quantity, phys2d_id id, bool of_links)
{
    struct p2_specimen specimen = {level, id, p2_body_read(level->world, id),
                                   PHYS2D_INIT(phys2d_motion)};
    if (of_links == p2_joins(specimen.body.kind) && p2_has_quantity(&specimen.body, quantity) &&
        phys2d_body_motion(level->world, id, &specimen.motion) == PHYS2D_OK)
        add_value(mean, quantity->of_body(&specimen));
}

/* A rope is measured by its knots: links count only where no other member has the quantity. For its
 * force it is the other way round. */
static void add_subject(struct mean *mean, const phys2d_level *level,
                        const struct p2_quantity *quantity, const char *subject)
{
    if (quantity->tally & ~level->script->tallied)
        return;
    phys2d_id id = phys2d_body_find(level->world, subject);
    for (int pass = 0; pass < 2 && mean->count == 0; pass++) {
        bool of_links = (pass == 0) == (quantity->tally == P2_TALLY_FORCES);
        if (id.bits)
            add_body(mean, level, quantity, id, of_links);
        else
            for (phys2d_id member = id;
                 (member = p2_next_member(level->world, subject, member)).bits;)
                add_body(mean, level, quantity, member, of_links);
    }
}

phys2d_status phys2d_level_measure(const phys2d_level *level, const char *subject,
                                   const char *quantity, phys2d_sample *sample, double *values,
                                   size_t capacity)
{
    if (!level || !subject || !quantity || !sample || (!values && capacity > 0))
        return PHYS2D_ERR_RANGE;
    uint32_t counter = counter_meant(level->script, subject, quantity);
    const struct p2_quantity *row = p2_find_quantity(p2_span_of(quantity), !*subject);
    struct mean mean = {.values = values, .capacity = capacity};
    phys2d_stats stats = PHYS2D_INIT(phys2d_stats);
    if (counter != P2_NONE)
        add_value(&mean, level->counters.at[counter]);
    else if (!row)
        return PHYS2D_ERR_NAME;
    else if (*subject)
        add_subject(&mean, level, row, subject);
    else if (phys2d_world_stats(level->world, 0, &stats) == PHYS2D_OK)
        add_value(&mean, row->of_world(&stats));

    double value = mean.count ? p2_exact_round(&mean.sum) / (double)mean.count : 0;
    return p2_record_copy(sample, &(phys2d_sample){sizeof *sample, value, mean.count});
}

void phys2d_level_end_sample(phys2d_level *level)
{
    level->sample_ended = true;
}
