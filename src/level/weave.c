/* Ropes and cloth: knots, and the links between them. */
#include "level/lay.h"
#include "level/number.h"

static const double STANDARD_RADIUS = 0.05; /* m */
static const double STANDARD_SHARE = 0.4;   /* of the spacing, if that gives less */

/* Lengths that differ by less than this share were meant to be equal. */
static const double ROUNDING = 1e-9;

/* A rope is woven as a cloth of one row. */
struct weave {
    const struct p2_site *site;
    size_t columns, rows;
    double spacing; /* m, the least between neighbours */
    vec *places;
    phys2d_id *knots;
    phys2d_body knot, link;
    char name[P2_NAME_SIZE], *ending;
};

static bool size_knots(struct weave *weave)
{
    const struct p2_statement *statement = weave->site->statement;
    struct p2_report *report = weave->site->report;
    phys2d_body *knot = &weave->knot;
    knot->mass /= (double)(weave->columns * weave->rows);
    if (!(statement->values.given & P2_BIT(P2_RADIUS)))
        knot->radius = p2_min(STANDARD_RADIUS, STANDARD_SHARE * weave->spacing);

    if (knot->radius < PHYS2D_MIN_RADIUS)
        return p2_fail(report, statement->numbers_at,
                       "the knots of this %s are so close that their radius is below its limit "
                       "of %s m: spread it out, or use fewer",
                       P2_KEYWORDS[statement->keyword].name, p2_show(PHYS2D_MIN_RADIUS).text);
    if (knot->radius > weave->spacing / 2 * (1 + ROUNDING))
        return p2_fail(report, p2_place_of(statement, P2_RADIUS),
                       "radius \"%s\" is more than half the spacing of the knots: "
                       "write at most %s, or use fewer knots",
                       p2_show(knot->radius).text,
                       p2_show(floor(weave->spacing / 2 * 1e5) / 1e5).text);
    if (knot->mass < PHYS2D_MIN_MASS)
        return p2_fail(report, p2_place_of(statement, P2_MASS),
                       "this mass leaves each knot less than the limit of %s kg: give more",
                       p2_show(PHYS2D_MIN_MASS).text);
    return true;
}

static bool start(struct weave *weave)
{
    const struct p2_statement *statement = weave->site->statement;
    weave->knot = statement->values.body;
    if (!size_knots(weave))
        return false;
    weave->link = phys2d_body_of(PHYS2D_LINK);
    weave->link.radius = weave->knot.radius;
    weave->link.strength = weave->knot.strength;
    weave->link.color = weave->knot.color;
    weave->link.name = weave->knot.name = weave->name;
    weave->ending = stpcpy(weave->name, statement->name);

    weave->places = calloc(weave->columns * weave->rows, sizeof *weave->places);
    weave->knots = calloc(weave->columns * weave->rows, sizeof *weave->knots);
    if (weave->places && weave->knots)
        return true;
    p2_fail_for_memory(weave->site->report);
    return false;
}

static bool is_pinned(const struct weave *weave, size_t index)
{
    int64_t pin = weave->site->statement->values.pin;
    bool first = index % weave->columns == 0, last = (index + 1) % weave->columns == 0;
    if (weave->rows == 1)
        return (first && (pin == P2_PIN_START || pin == P2_PIN_BOTH)) ||
               (last && (pin == P2_PIN_END || pin == P2_PIN_BOTH));
    return index / weave->columns == weave->rows - 1 &&
           (pin == P2_PIN_TOP || (pin == P2_PIN_CORNERS && (first || last)));
}

static char *append_knot(const struct weave *weave, char *end, const char *before, size_t index)
{
    end = p2_append_index(end, before, index % weave->columns);
    return weave->rows == 1 ? end : p2_append_index(end, ".", index / weave->columns);
}

/* The link from r.3 to r.4 is named r.3-4. */
static bool tie(struct weave *weave, size_t from, size_t to)
{
    append_knot(weave, append_knot(weave, weave->ending, ".", from), "-", to);
    weave->link.a = weave->knots[from];
    weave->link.b = weave->knots[to];
    return p2_place(weave->site, &weave->link, NULL);
}

static bool lay_knots_and_links(struct weave *weave)
{
    size_t count = weave->columns * weave->rows;
    for (size_t i = 0; i < count; i++) {
        append_knot(weave, weave->ending, ".", i);
        weave->knot.position = weave->places[i];
        weave->knot.flags = PHYS2D_KNOT | (is_pinned(weave, i) ? PHYS2D_FIXED : 0);
        if (!p2_place(weave->site, &weave->knot, &weave->knots[i]))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        if ((i + 1) % weave->columns != 0 && !tie(weave, i, i + 1))
            return false;
        if (i + weave->columns < count && !tie(weave, i, i + weave->columns))
            return false;
    }
    return true;
}

static bool finish(struct weave *weave, bool started)
{
    bool laid = started && lay_knots_and_links(weave);
    free(weave->places);
    free(weave->knots);
    return laid;
}

/* Mark `index` of `count` that divide a stretch evenly. The last is at its very end. */
static double mark(double from, double to, size_t index, size_t count)
{
    return index + 1 == count ? to : from + (to - from) * (double)index / (double)(count - 1);
}

bool p2_lay_rope(const struct p2_site *site)
{
    const struct p2_statement *rope = site->statement;
    vec from = rope->pairs.at[0], to = rope->pairs.at[1];
    double span = vec_length(vec_sub(to, from)), length = rope->values.body.length;
    if (span == 0 && length == 0)
        return p2_fail(site->report, rope->numbers_at,
                       "both ends of this rope are on one spot: move one, or give it a length");

    size_t links = (size_t)rope->values.links;
    struct weave weave = {.site = site,
                          .columns = links + 1,
                          .rows = 1,
                          .spacing = (length > 0 ? length : span) / (double)links};
    if (!start(&weave))
        return finish(&weave, false);
    weave.link.length = length > 0 ? weave.spacing : 0;
    for (size_t i = 0; i <= links; i++)
        weave.places[i] = (vec){mark(from.x, to.x, i, links + 1), mark(from.y, to.y, i, links + 1)};
    if (length > span * (1 + ROUNDING) && links > 1)
        p2_sag(weave.places, links, weave.spacing, vec_unit(site->settings.gravity, (vec){0, -1}),
               vec_sub(vec_scale(site->settings.size, 0.5), from));
    return finish(&weave, true);
}

bool p2_lay_cloth(const struct p2_site *site)
{
    const struct p2_statement *cloth = site->statement;
    vec low = cloth->pairs.at[0], size = cloth->pairs.at[1], high = vec_add(low, size);
    size_t columns = (size_t)cloth->values.columns, rows = (size_t)cloth->values.rows;
    struct weave weave = {.site = site,
                          .columns = columns,
                          .rows = rows,
                          .spacing =
                              p2_min(size.x / (double)(columns - 1), size.y / (double)(rows - 1))};
    bool started = start(&weave);
    for (size_t i = 0; started && i < columns * rows; i++)
        weave.places[i] = (vec){mark(low.x, high.x, i % columns, columns),
                                mark(low.y, high.y, i / columns, rows)};
    return finish(&weave, started);
}
