/* Routing each pair of a ball and an obstacle, and suppressing ghost collisions at the joins of
 * edges. Box2D has the user give ghost vertices. Here an edge's end is ignored whenever it lies
 * behind another face that the ball touches. */
#include "collision/manifold.h"
#include "solver/lazy_state.h"

/* A face that a ball touches, and so a plane that hides what lies behind it. */
struct face {
    vec point, normal; /* on its surface */
    uint32_t motor;
};

static size_t find_faces(const struct p2_context *ctx, const struct p2_body_state *ball,
                         const struct p2_pair *edges, size_t count, struct face faces[2])
{
    size_t found = 0;
    for (size_t i = 0; i < count && found < 2; i++) {
        const struct p2_obstacle *edge = &ctx->world->obstacles.at[edges[i].b];
        struct p2_manifold touch = p2_collide_edge(ctx->world, ball, edge, 0);
        bool beside = fabs(vec_dot(touch.normal, vec_sub(edge->b, edge->a))) <
                      1e-4 * vec_length(vec_sub(edge->b, edge->a));
        if (beside && touch.distance - touch.reach < P2_TOUCHING * touch.radius)
            faces[found++] = (struct face){
                vec_mul_add(ball->path.position, touch.normal, edge->radius - touch.distance),
                touch.normal, edge->motor};
    }
    return found;
}

static bool is_buried(const struct p2_body_state *ball, const struct p2_obstacle *edge,
                      const struct p2_manifold *touch, const struct face *faces, size_t count)
{
    vec end = vec_mul_add(ball->path.position, touch->normal, -touch->distance);
    for (size_t i = 0; i < count; i++)
        if (faces[i].motor == edge->motor && vec_dot(touch->normal, faces[i].normal) > 0 &&
            vec_dot(vec_sub(end, faces[i].point), faces[i].normal) + edge->radius <
                P2_BURIED * ball->radius)
            return true;
    return false;
}

/* Makes a touch with an end into one with the face that begins there, as if it were longer. */
static bool turn_to_face(const struct p2_body_state *ball, const struct p2_obstacle *edge,
                         struct p2_manifold *touch)
{
    vec normal = vec_unit(vec_perp(vec_sub(edge->b, edge->a)), (vec){0, 0});
    double cosine = vec_dot(normal, touch->normal);
    touch->normal = cosine < 0 ? vec_scale(normal, -1) : normal;
    touch->distance *= fabs(cosine);
    touch->closing = -vec_dot(touch->velocity, touch->normal);
    touch->pressing = -vec_dot(ball->path.acceleration, touch->normal);
    touch->round = false;
    return touch->distance > touch->reach - 0.1 * touch->radius;
}

/* Judges one ball's edges. The end of the next segment in a row must not bump a ball that slides
 * towards it, so an end that is buried in a touched face counts only for the face that it begins.
 */
static void classify_edges_of_ball(struct p2_context *ctx, struct p2_partition *part, size_t first,
                                   size_t count)
{
    const struct p2_pair *edges = part->edges.at + first;
    struct p2_body_state spare;
    const struct p2_body_state *ball = p2_state_view(ctx, edges->a, &spare);
    struct face faces[2];
    size_t face_count = count > 1 ? find_faces(ctx, ball, edges, count, faces) : 0;
    for (size_t i = 0; i < count; i++) {
        const struct p2_obstacle *edge = &ctx->world->obstacles.at[edges[i].b];
        struct p2_manifold touch = p2_collide_edge(ctx->world, ball, edge, 0);
        bool buried = touch.round && is_buried(ball, edge, &touch, faces, face_count);
        bool quiet = (!buried || turn_to_face(ball, edge, &touch)) && touch.distance > 0 &&
                     p2_manifold_will_be_slow(ctx, &touch);
        part->edge_routes.at[first + i] = !quiet ? P2_SWEPT : buried ? P2_FACE_ONLY : P2_SOLVED;
        if (quiet && !buried && touch.pressing > 0 &&
            p2_manifold_is_due(ctx, &touch, touch.pressing)) {
            if (!ctx->hops.at[edges->a])
                ctx->hops.at[edges->a] = 1;
            part->flags |= P2_SUPPORTED;
        }
        if (!buried && (!quiet || !ctx->hops.at[edges->a]))
            p2_note_overlap(part, &touch, (struct p2_pair){edges->a, P2_OBSTACLE_KEY | edges[i].b});
    }
}

void p2_classify_edges(struct p2_context *ctx, struct p2_partition *part)
{
    p2_fill_bytes(ctx->hops.at + part->first, 0, part->end - part->first);
    for (uint32_t i = part->first; (part->flags & (P2_SUPPORTED | P2_CROWDED)) && i < part->end;
         i++) {
        uint32_t flags = ctx->states.at[i].flags;
        if ((flags & (P2_SUPPORTED | P2_CROWDED)) && !(flags & (P2_ABSENT | P2_ASLEEP)))
            ctx->hops.at[i] = flags & P2_CROWDED ? P2_CROWD_HOPS + 1 : 1;
    }
    for (size_t first = 0, end = 0; first < part->edges.count; first = end) {
        while (end < part->edges.count && part->edges.at[end].a == part->edges.at[first].a)
            end++;
        classify_edges_of_ball(ctx, part, first, end - first);
    }
}
