#include "level/write/print.h"
#include "geometry/arc.h"

static void put_pair(struct p2_buffer *buffer, phys2d_vec pair, const char *between)
{
    p2_put_number(buffer, pair.x);
    p2_put(buffer, between);
    p2_put_number(buffer, pair.y);
}

static void put_sides(struct p2_buffer *buffer, const struct p2_option *option, uint64_t sides)
{
    if (sides == 0)
        p2_put(buffer, "off");
    for (unsigned side = 0; sides >> side; side++) {
        if (!(sides & P2_BIT(side)))
            continue;
        p2_put(buffer, option->choices[side]);
        p2_put(buffer, sides >> side > 1 ? "," : "");
    }
}

static void put_layers(struct p2_buffer *buffer, uint64_t layers)
{
    if (layers == 0 || layers == PHYS2D_ALL_LAYERS) {
        p2_put(buffer, layers ? "all" : "none");
        return;
    }
    for (; layers; layers &= layers - 1) {
        p2_put_number(buffer, __builtin_ctzll(layers) + 1);
        p2_put(buffer, layers & (layers - 1) ? "," : "");
    }
}

static void put_value(struct p2_buffer *buffer, const struct p2_statement *statement,
                      const struct p2_option *option)
{
    const void *field = p2_field(&statement->values, option);
    if (option->type == P2_NUMBER)
        p2_put_number(buffer, *(const double *)field);
    else if (option->type == P2_PAIR)
        put_pair(buffer, *(const phys2d_vec *)field, ",");
    else if (option->type == P2_INTEGER)
        p2_put_number(buffer, (double)*(const int64_t *)field);
    else if (option->type == P2_LAYERS)
        put_layers(buffer, *(const uint64_t *)field);
    else if (option->type == P2_CHOICE)
        p2_put(buffer, option->choices[*(const int64_t *)field]);
    else if (option->type == P2_SWITCH)
        p2_put(buffer, *(const int64_t *)field ? "on" : "off");
    else if (option->type == P2_SIDES)
        put_sides(buffer, option, *(const uint64_t *)field);
    else
        p2_put(buffer, statement->name);
}

/* False for an option that is off or none, which is what leaving it out says but in a set. */
static bool is_set(const struct p2_values *values, const struct p2_option *option)
{
    if (option->type == P2_ROLE)
        return values->body.role == option->mark;
    if (values->body.flags & option->zero_mark)
        return true;
    if (option->mark)
        return values->body.flags & option->mark;
    return !option->may_be_none || *(const double *)p2_field(values, option) != option->none;
}

static void put_arc(struct p2_buffer *buffer, const phys2d_body *arc)
{
    p2_put(buffer, " ");
    p2_put_number(buffer, arc->arc_radius);

    /* A program may give angles that a level cannot have. */
    double from = arc->arc_from, to = arc->arc_to;
    if (p2_seem_degrees(from, to))
        to = from + fmod(p2_arc_between(1, from, to).sweep, P2_FULL_TURN);
    if (from == to)
        return;
    p2_put(buffer, " ");
    put_pair(buffer, (phys2d_vec){from, to}, " ");
}

void p2_print_statement(struct p2_buffer *buffer, const struct p2_statement *statement)
{
    const struct p2_keyword *keyword = &P2_KEYWORDS[statement->keyword];
    p2_put(buffer, keyword->name);
    for (size_t i = 0; i < keyword->name_count && (i == 0 || statement->targets[i][0]); i++) {
        p2_put(buffer, " ");
        p2_put(buffer, statement->targets[i]);
    }
    for (size_t i = 0; i < statement->pairs.count; i++) {
        p2_put(buffer, " ");
        put_pair(buffer, statement->pairs.at[i], " ");
    }
    if (statement->keyword == P2_ARC)
        put_arc(buffer, &statement->values.body);
    if (keyword->number_count == 1) {
        p2_put(buffer, " ");
        p2_put_number(buffer, statement->number);
    }
    if (p2_is_in(statement->keyword, P2_TEXTS) && statement->text.at < statement->text.end) {
        p2_put(buffer, " ");
        p2_put_showable(buffer, statement->text);
    }
    for (size_t i = 0; i < P2_OPTION_COUNT; i++) {
        const struct p2_option *option = &P2_OPTIONS[i];
        if (!p2_has_option(statement->values.given, i))
            continue;
        bool is_none = !is_set(&statement->values, option);
        if (is_none && statement->keyword != P2_SET)
            continue;
        p2_put(buffer, " ");
        p2_put(buffer, option->name);
        if (option->type == P2_FLAG || option->type == P2_ROLE)
            continue;
        p2_put(buffer, "=");
        if (is_none)
            p2_put(buffer, "none");
        else
            put_value(buffer, statement, option);
    }
}
