/* Box2D 3.2. */
#include "bench.h"

#include <box2d/box2d.h>

#include <math.h>

#define DEFAULT_SUBSTEPS 4 /* what Box2D's manual advises */

static b2WorldId world;
static b2BodyId *bodies;
static int substeps;

/* Box2D caps the contact stiffness at an eighth of the substeps in a second. It finds contacts
 * once a step, so fast balls need more whole steps. A gas also needs slow impacts to bounce. */
static const struct setup setups[] = {
    {.name = "defaults", .families = GRAINS | GASES | SHAPES},
    {"32 substeps, 240 Hz", PILE, .passes = 32, .hertz = 240},
    {"4 steps, 4 substeps, 120 Hz", FLOW, .steps = 4, .passes = 4, .hertz = 120},
    {"8 steps, 1 substep, threshold 0", GAS, .steps = 8, .passes = 1, .lively = true},
    {0},
};

static void print_version(void)
{
    b2Version version = b2GetVersion();
    printf("%d.%d.%d", version.major, version.minor, version.revision);
}

static b2Vec2 vec(phys2d_vec v)
{
    return (b2Vec2){(float)v.x, (float)v.y};
}

/* In a level, a pair's friction and bounce are products. */
static float product(float a, uint64_t material_a, float b, uint64_t material_b)
{
    (void)material_a, (void)material_b;
    return a * b;
}

static void create(const struct layout *layout, const struct setup *setup)
{
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = vec(layout->settings.gravity);
    def.enableSleep = layout->settings.sleep != 0;
    def.frictionCallback = product;
    def.restitutionCallback = product;
    def.workerCount = 1;
    if (setup->hertz > 0)
        def.contactHertz = (float)setup->hertz;
    if (setup->lively)
        def.restitutionThreshold = 0;
    substeps = setup->passes ? setup->passes : DEFAULT_SUBSTEPS;
    world = b2CreateWorld(&def);
    bodies = allocate(layout->count, sizeof *bodies);
}

static void add_solid(b2BodyId body, const b2ShapeDef *def, const struct piece *piece)
{
    b2Vec2 points[B2_MAX_POLYGON_VERTICES];
    if (piece->body.point_count > COUNT(points))
        fail("a free polygon has too many points for Box2D");
    for (size_t i = 0; i < piece->body.point_count; i++)
        points[i] = vec(corner(piece, i));
    b2Hull hull = b2ComputeHull(points, (int)piece->body.point_count);
    b2Polygon polygon = b2MakePolygon(&hull, (float)piece->body.radius);
    b2CreatePolygonShape(body, def, &polygon);
}

static void add_edges(b2BodyId body, const b2ShapeDef *def, const struct piece *piece)
{
    for (size_t i = 0; i < edge_count(piece); i++) {
        b2Vec2 from = vec(corner(piece, i)), to = vec(corner(piece, i + 1));
        if (piece->body.radius > 0)
            b2CreateCapsuleShape(body, def, &(b2Capsule){from, to, (float)piece->body.radius});
        else
            b2CreateSegmentShape(body, def, &(b2Segment){from, to});
    }
}

static void add_shape(b2BodyId body, const struct piece *piece)
{
    b2ShapeDef def = b2DefaultShapeDef();
    def.material.friction = (float)piece->body.friction;
    def.material.restitution = (float)piece->body.bounce;
    if (piece->body.kind == PHYS2D_BALL)
        b2CreateCircleShape(body, &def, &(b2Circle){{0, 0}, (float)piece->body.radius});
    else if (is_convex_solid(piece))
        add_solid(body, &def, piece);
    else
        add_edges(body, &def, piece);
}

/* A distance joint hits nothing, so it stands only for a rigid ghost link between centres. */
static void add_link(const struct piece *piece)
{
    b2DistanceJointDef def = b2DefaultDistanceJointDef();
    def.base.bodyIdA = bodies[piece->a];
    def.base.bodyIdB = bodies[piece->b];
    def.length = (float)piece->body.length;
    b2CreateDistanceJoint(world, &def);
}

static void add_hinge(const struct piece *piece)
{
    b2Pos pin = vec(piece->body.position);
    b2RevoluteJointDef def = b2DefaultRevoluteJointDef();
    def.base.bodyIdA = bodies[piece->a];
    def.base.bodyIdB = bodies[piece->b];
    def.base.localFrameA.p = b2Body_GetLocalPoint(def.base.bodyIdA, pin);
    def.base.localFrameB.p = b2Body_GetLocalPoint(def.base.bodyIdB, pin);
    b2CreateRevoluteJoint(world, &def);
}

static void add_body(size_t index, const struct piece *piece)
{
    b2BodyDef def = b2DefaultBodyDef();
    if (piece->motion.can_move)
        def.type = piece->body.mass > 0 ? b2_dynamicBody : b2_kinematicBody;
    def.position = vec(piece->motion.position);
    def.linearVelocity = vec(piece->motion.velocity);
    def.angularVelocity = (float)piece->motion.spin;
    def.allowFastRotation = piece->body.kind == PHYS2D_BALL;
    bodies[index] = b2CreateBody(world, &def);
    add_shape(bodies[index], piece);

    b2MassData mass = {.mass = (float)piece->body.mass,
                       .rotationalInertia = (float)piece->motion.inertia};
    if (def.type == b2_dynamicBody)
        b2Body_SetMassData(bodies[index], mass);
}

static void add(size_t index, const struct piece *piece)
{
    if (piece->body.kind == PHYS2D_LINK)
        add_link(piece);
    else if (piece->body.kind == PHYS2D_HINGE)
        add_hinge(piece);
    else
        add_body(index, piece);
}

static void step(double seconds)
{
    b2World_Step(world, (float)seconds, substeps);
}

static struct state state(size_t index)
{
    b2Pos at = b2Body_GetPosition(bodies[index]);
    b2Vec2 velocity = b2Body_GetLinearVelocity(bodies[index]);
    b2Rot turn = b2Body_GetRotation(bodies[index]);
    return (struct state){{at.x, at.y},
                          {velocity.x, velocity.y},
                          atan2f(turn.s, turn.c),
                          b2Body_GetAngularVelocity(bodies[index])};
}

const struct engine box2d_engine = {
    .name = "Box2D",
    .setups = setups,
    .print_version = print_version,
    .create = create,
    .add = add,
    .step = step,
    .state = state,
};
