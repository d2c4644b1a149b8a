/* Joining the rigid links into chains: the straightest paths that meet no ball twice. A chain's
 * equations are tridiagonal, so a rope of any length is solved exactly in one pass. */
#include "rig/state.h"

#include <float.h>

/* At a hub, links are matched this many at a time. */
enum { MAX_AT_ONCE = 8 };

/* A ball with more chains than this is a hub. */
enum { MAX_THREADS = 3 };

/* The rate at which a link takes up its slack, 1/s. */
#define SLACK_RATE 6.0

/* Straightness is judged in steps this coarse, so that chains at rest keep their course. */
#define STRAIGHTNESS_STEPS 3.7

/* The rate at which a lone joint's flexing dies away, 1/s; what each rad/s of it adds to that; and
 * the most that a slice takes. */
#define BENDING_LOSS 8.0
#define WHIPPING_LOSS 1.0
#define MAX_BENDING_LOSS 0.8

/* A chain of this many links is a rope even if its balls are no knots. A shorter one is a linkage,
 * such as a triple pendulum, whose joints lose nothing. */
enum { SHORTEST_ROPE = 6 };

struct spoke {
    vec direction;
    uint32_t link, end;
};

static bool is_rigid(const struct p2_rig *rig, uint32_t link)
{
    return rig->links.at[link].source->stiffness == 0;
}

static uint32_t end_point(const struct p2_rig *rig, uint32_t link, uint32_t end)
{
    return end ? rig->edges.at[link].b : rig->edges.at[link].a;
}

/* Joins the straightest two, then the straightest two of the rest, and so on. */
static void match(struct p2_rig *rig, struct spoke *spokes, size_t count)
{
    for (; count >= 2; count -= 2) {
        size_t first = 0, second = 1;
        int least = INT32_MAX;
        for (size_t i = 0; i < count; i++) {
            for (size_t j = i + 1; j < count; j++) {
                double cosine = vec_dot(spokes[i].direction, spokes[j].direction);
                int bend = (int)((cosine + 1) * STRAIGHTNESS_STEPS);
                if (bend < least) {
                    least = bend;
                    first = i;
                    second = j;
                }
            }
        }
        rig->links.at[spokes[first].link].next[spokes[first].end] = spokes[second].link;
        rig->links.at[spokes[second].link].next[spokes[second].end] = spokes[first].link;
        spokes[second] = spokes[count - 1];
        spokes[first] = spokes[count - 2];
    }
}

static void match_at(struct p2_rig *rig, uint32_t ball)
{
    struct spoke spokes[MAX_AT_ONCE];
    size_t count = 0;
    for (uint32_t i = rig->first_spoke.at[ball]; i < rig->first_spoke.at[ball + 1]; i++) {
        uint32_t link = rig->spokes.at[i], end = rig->edges.at[link].b == ball;
        if (!is_rigid(rig, link))
            continue;
        vec away = vec_sub(rig->points.at[end_point(rig, link, !end)].position,
                           rig->points.at[ball].position);
        spokes[count++] = (struct spoke){vec_unit(away, (vec){1, 0}), link, end};
        if (count == MAX_AT_ONCE) {
            match(rig, spokes, count);
            count = 0;
        }
    }
    match(rig, spokes, count);
}

static void add_row(struct p2_rig *rig, uint32_t link, uint32_t from, bool joined)
{
    const struct p2_link *source = rig->links.at[link].source;
    double kept = 1 / (1 + SLACK_RATE * rig->slice.dt);
    uint32_t a = end_point(rig, link, from), b = end_point(rig, link, !from);
    rig->links.at[link].row = (uint32_t)rig->rows.count;
    rig->bodies.at[rig->points.at[a].body].threads += !joined;
    rig->bodies.at[rig->points.at[b].body].threads++;
    rig->rows.at[rig->rows.count++] = (struct row){.length = source->length + source->slack * kept,
                                                   .tension = source->tension,
                                                   .mean = source->mean,
                                                   .a = a,
                                                   .b = b,
                                                   .a_body = rig->points.at[a].body,
                                                   .b_body = rig->points.at[b].body,
                                                   .link = link,
                                                   .joined = joined};
}

/* Lays the path that starts at one end of a link. Where it meets itself, a new chain begins. */
static void lay(struct p2_rig *rig, uint32_t link, uint32_t from)
{
    struct node *nodes = rig->nodes.at;
    for (bool joined = false; link != P2_NONE && rig->links.at[link].row == P2_NONE;) {
        uint32_t far = end_point(rig, link, !from);
        joined = joined && nodes[far].stamp != rig->stamp;
        if (!joined)
            nodes[end_point(rig, link, from)].stamp = ++rig->stamp;
        nodes[far].stamp = rig->stamp;
        add_row(rig, link, from, joined);

        joined = true;
        link = rig->links.at[link].next[!from];
        from = link != P2_NONE && rig->edges.at[link].b == far;
    }
}

static bool is_hub(const struct p2_rig *rig, uint32_t body)
{
    return body != GROUND && rig->bodies.at[body].threads > MAX_THREADS;
}

static void list_hub_chains(struct p2_rig *rig)
{
    p2_indices *list = &rig->hub_chains;
    list->count = 0;
    for (uint32_t i = 0, first = 0; i < rig->rows.count; i++) {
        const struct row *row = &rig->rows.at[i];
        first = row->joined ? first : i;
        bool listed = list->count > 0 && list->at[list->count - 1] == first;
        if (!listed && (is_hub(rig, row->a_body) || is_hub(rig, row->b_body)))
            list->at[list->count++] = first;
    }
}

void p2_rig_build_chains(struct p2_rig *rig)
{
    uint32_t count = (uint32_t)rig->links.count;
    rig->rows.count = 0;
    for (uint32_t ball = 1; ball < rig->ball_end; ball++)
        match_at(rig, ball);
    for (uint32_t link = 0; link < count; link++)
        for (uint32_t end = 0; end < 2; end++)
            if (is_rigid(rig, link) && rig->links.at[link].next[end] == P2_NONE)
                lay(rig, link, end);

    /* What is left of the rigid links is rings. */
    for (uint32_t link = 0; link < count; link++)
        if (is_rigid(rig, link))
            lay(rig, link, 0);
    rig->chain_end = (uint32_t)rig->rows.count;
    for (uint32_t link = 0; link < count; link++)
        if (!is_rigid(rig, link))
            add_row(rig, link, 0, false);
    list_hub_chains(rig);
}

/* A row's spin for each m/s of its far end. */
static vec spin_gradient(const struct p2_rig *rig, const struct row *row)
{
    vec along = vec_sub(rig->points.at[row->b].position, rig->points.at[row->a].position);
    return vec_scale(vec_perp(along), 1 / (vec_length_squared(along) + DBL_MIN));
}

static void damp_joint(struct p2_rig *rig, const struct row *before, const struct row *after)
{
    vec first = spin_gradient(rig, before), second = spin_gradient(rig, after);
    vec gradients[] = {first, vec_scale(vec_add(first, second), -1), second};
    struct motion *motions[] = {&rig->motions.at[before->a_body], &rig->motions.at[after->a_body],
                                &rig->motions.at[after->b_body]};
    double flexing = 0, inverse_mass = 0;
    for (size_t i = 0; i < P2_COUNT(motions); i++) {
        flexing += vec_dot(gradients[i], motions[i]->velocity);
        inverse_mass += vec_length_squared(gradients[i]) * motions[i]->inverse_mass;
    }
    double rate = BENDING_LOSS + WHIPPING_LOSS * fabs(flexing);
    double impulse = -p2_min(rate * rig->slice.dt, MAX_BENDING_LOSS) * flexing / inverse_mass;
    for (size_t i = 0; i < P2_COUNT(motions) && isfinite(impulse); i++)
        motions[i]->velocity =
            vec_mul_add(motions[i]->velocity, gradients[i], impulse * motions[i]->inverse_mass);
}

/* Rope rubs on itself as it bends, or a kink would swing for ever. This slows the difference
 * between the spins of the two links at a joint, and so keeps momentum and leaves a long swing
 * alone. */
void p2_rig_damp_bending(struct p2_rig *rig)
{
    const struct row *rows = rig->rows.at;
    for (uint32_t first = 0, end = 0; first < rig->chain_end; first = end) {
        do
            end++;
        while (end < rig->chain_end && rows[end].joined);
        for (uint32_t i = first + 1; i < end; i++)
            if (end - first >= SHORTEST_ROPE ||
                rig->motions.at[rows[i].a_body].inverse_inertia == 0)
                damp_joint(rig, &rows[i - 1], &rows[i]);
    }
}
