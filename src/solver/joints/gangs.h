/* A gang has one mechanism in each lane. A lane that is left over works on a copy of the first,
 * and gives nothing back. No lane's result depends on the others. */
#ifndef P2_GANGS_H
#define P2_GANGS_H

#include "solver/groups.h"
#include "solver/joints/cholesky.h"
#include "solver/joints/drive.h"

static const enum p2_precision PRECISION =
    sizeof(real) == sizeof(float) ? P2_IN_FLOATS : P2_IN_DOUBLES;

/* That is so of every mechanism in floats, whose kernels can leave out the rest. */
enum { ONLY_TWIGS = sizeof(real) == sizeof(float) };

/* kg or kg m², for a pivoted outline's mass and a knot's inertia. */
static const double IMMOBILE = sizeof(real) == sizeof(float) ? FLT_MAX : 1e100;

/* N: a fading peak is dropped here, before it becomes a slow subnormal. */
static const double FADED = 1e-25;

/* A body, for a tick. Each triple is x, y and angle. */
struct node {
    wide_vec position, velocity; /* of its member, at the start of the round */
    wide angle, spin;
    wide rim, per_rim;
    wide applied[3];         /* the change that its joints' impulses make in a substep */
    wide mass, inertia;      /* all but infinite for what cannot move or turn */
    wide moment;             /* N m: its joints' forces times their arms */
    wide pull;               /* N/m: those forces over the lengths that turn them */
    uint32_t members[WIDTH]; /* the offsets of their records */
};

/* A joint, for a tick. */
struct tie {
    wide weight;        /* kg: the impulse that locks it, for each m/s of error; 0 once snapped */
    wide size, arms[2]; /* m */
    wide peak;          /* as in p2_joint_load, like `filtered` */
    wide_vec total;     /* the impulse on a so far in the tick */
    struct anchors anchors;
    wide turning; /* 1/m: how fast the direction of its force turns as its bodies move */
    wide pull;    /* of a link: the total along it */
    wide filtered, strength;
    wide creeps[3]; /* by coordinate, and the last two for a pin: see held_back */
    struct drive *drive;
    uint32_t joints[WIDTH];
};

/* A body in a substep. */
struct motion {
    struct end end;   /* at the present kick */
    wide free[3];     /* its velocity without its joints' impulses of this substep */
    wide_vec turning; /* 1/s: the mean rate of an arm until the next kick, along it and across */
    wide_mask quiet;  /* the substeps can follow its ringing and its spin */
};

/* What a coordinate asks for: the impulse `push` at the free velocities, less its weight times what
 * the changes add to its rate. */
struct demand {
    wide rate; /* at the free velocities; if it is locked, less the rate that it should have */
    wide push, weight;
};

/* A joint in a substep. */
struct strain {
    wide_vec arms[2], gap, slip; /* if it is pinned; the slip is as a demand's rate */
    wide weight;                 /* of that pin */
    wide_vec impulse;            /* on a */
    struct freedom freedom;
    uint32_t first; /* of its coordinates and demands */
};

/* An eliminated twig: see twigs.h. */
struct twig {
    wide_vec arms[2], slip; /* as in a strain, with the twig as a */
    wide xx, xy, yy;        /* the mass that it has at the pin */
    wide_vec pull;          /* its impulse on a parent that gains no velocity */
    wide spin;              /* that it gains if the pin gains no velocity, */
    wide_vec turning;       /* and less this for each m/s */
};

/* Where all of one gang is. */
struct work {
    struct p2_solver *solver;
    const struct p2_gang *gang;
    const struct p2_mechanism *mechanism; /* of the first lane */
    const struct p2_edge *edges;
    uint32_t node_count, edge_count, block_count, twig_count;

    struct node *nodes;
    struct tie *ties;
    struct drive *drives;

    struct motion *motions;
    struct column *columns;
    struct block *blocks;
    struct strain *strains;
    struct coordinate *coordinates;
    struct demand *demands;
    struct twig *twigs;

    struct p2_substep substep;
    real h, rate; /* of the substep: its length, and the inverse of that */
};

/* Declares `node` and `motion`. */
#define EACH_NODE(work)                                                                            \
    for (struct motion *motion = (work)->motions, *past = motion + (work)->node_count;             \
         motion < past; motion = past)                                                             \
        for (const struct node *node = (work)->nodes; motion < past; node++, motion++)

P2_INLINE size_t length_of(struct p2_range range)
{
    return range.end - range.first;
}

static size_t lasting_bytes(const struct p2_mechanism *mechanism)
{
    return length_of(mechanism->nodes) * sizeof(struct node) +
           length_of(mechanism->edges) * sizeof(struct tie) +
           mechanism->drives * sizeof(struct drive);
}

static size_t passing_bytes(const struct p2_mechanism *mechanism)
{
    return length_of(mechanism->nodes) * (sizeof(struct motion) + sizeof(struct column)) +
           length_of(mechanism->blocks) * sizeof(struct block) +
           mechanism->twigs * sizeof(struct twig) +
           length_of(mechanism->edges) *
               (sizeof(struct strain) + 3 * (sizeof(struct coordinate) + sizeof(struct demand)));
}

P2_INLINE void find_work(struct work *work, struct p2_solver *solver, uint32_t gang)
{
    const struct p2_mechanisms *mechanisms = &solver->mechanisms;
    work->solver = solver;
    work->gang = &mechanisms->gangs.at[gang];
    work->mechanism = &mechanisms->all.at[work->gang->mechanisms[0]];
    work->edges = mechanisms->edges.at + work->mechanism->edges.first;
    work->node_count = (uint32_t)length_of(work->mechanism->nodes);
    work->edge_count = (uint32_t)length_of(work->mechanism->edges);
    work->block_count = (uint32_t)length_of(work->mechanism->blocks);
    work->twig_count = work->mechanism->twigs;
    work->nodes = (void *)(mechanisms->lasting.at + work->gang->start);
    work->ties = (void *)(work->nodes + work->node_count);
    work->drives = (void *)(work->ties + work->edge_count);
    work->motions = (void *)mechanisms->passing.at;
    work->columns = (void *)(work->motions + work->node_count);
    work->blocks = (void *)(work->columns + work->node_count);
    work->strains = (void *)(work->blocks + work->block_count);
    work->coordinates = (void *)(work->strains + work->edge_count);
    work->demands = (void *)(work->coordinates + 3 * (size_t)work->edge_count);
    work->twigs = (void *)(work->demands + 3 * (size_t)work->edge_count);
}

P2_INLINE const struct p2_mechanism *mechanism_in(const struct work *work, size_t lane)
{
    return &work->solver->mechanisms.all
                .at[work->gang->mechanisms[lane < work->gang->count ? lane : 0]];
}

/* Returns the mass of each lane's mechanism. */
static wide load_nodes(const struct work *work)
{
    const struct p2_solver *solver = work->solver;
    const struct p2_bodies *bodies = solver->bodies;
    const uint32_t *firsts[WIDTH];
    for (size_t lane = 0; lane < WIDTH; lane++)
        firsts[lane] = solver->mechanisms.bodies.at + mechanism_in(work, lane)->nodes.first;
    wide mass = {0};
    for (uint32_t i = 0; i < work->node_count; i++) {
        struct node *node = &work->nodes[i];
        p2_axes inverses[WIDTH], others[WIDTH];
        for (size_t lane = 0; lane < WIDTH; lane++) {
            const uint32_t body = firsts[lane][i];
            const struct p2_properties own = p2_properties_of(bodies, body);
            node->members[lane] = p2_record_offset(solver->member_of.at[body]);
            inverses[lane] = (p2_axes){own.inverse_mass, own.inverse_inertia};
            others[lane] =
                (p2_axes){p2_rim_of(bodies, body),
                          own.inverse_mass > 0 ? 0 : bodies->world->bodies.at[own.slot].mass};
        }
        const wide_vec inverse = wide_of_pairs(inverses), other = wide_of_pairs(others);
        node->mass = wide_pick(inverse.x > 0, 1 / inverse.x, wide_of(IMMOBILE));
        node->inertia = wide_pick(inverse.y > 0, 1 / inverse.y, wide_of(IMMOBILE));
        node->rim = other.x;
        node->per_rim = 1 / other.x;
        node->moment = node->pull = wide_of(0);
        mass += wide_pick(inverse.x > 0, node->mass, other.y);
    }
    return mass;
}

/* `tie` has its joints, and its drive if it needs one. */
static void load_tie(const struct work *work, const struct p2_edge *edge, struct tie *tie)
{
    const struct p2_bodies *bodies = work->solver->bodies;
    const void *joints[WIDTH];
    uint32_t offsets[WIDTH];
    for (size_t lane = 0; lane < WIDTH; lane++) {
        joints[lane] = &bodies->joints.at[tie->joints[lane]];
        offsets[lane] = tie->joints[lane] * (uint32_t)sizeof *bodies->joints.at;
    }
    const wide_vec forces =
        wide_gather_pairs(joints, offsetof(struct p2_joint_state, load.filtered));
    tie->filtered = forces.x;
    tie->peak = wide_if(forces.y > (real)FADED, forces.y);
    tie->size = wide_gather_pairs(joints, offsetof(struct p2_joint_state, size)).x;
    gather_anchors(&tie->anchors, joints, edge->form);
    if (!ONLY_TWIGS) {
        const struct wide_triple creeps = wide_gather(bodies->joints.at->load.creeps, offsets);
        for (size_t k = 0; k < 3; k++)
            tie->creeps[k] = creeps.of[k] * work->h;
    }
    for (size_t end = 0; end < 2; end++) {
        tie->arms[end] = wide_length(tie->anchors.arms[end]);
        if (edge->nodes[end] == P2_NONE)
            continue;
        const struct wide_triple last =
            wide_gather(bodies->joints.at->load.accelerations[end], offsets);
        for (size_t k = 0; k < 3; k++)
            work->nodes[edge->nodes[end]].applied[k] = last.of[k] * work->h;
    }
    for (size_t lane = 0; (edge->form & (P2_DRIVEN | P2_BREAKABLE_JOINT)) && lane < WIDTH; lane++) {
        const struct p2_joint *source = &bodies->world->joints.at[tie->joints[lane]];
        tie->strength[lane] = (real)source->strength;
        if (edge->form & P2_DRIVEN)
            set_drive(tie->drive, lane, source);
    }
}

/* The force of a link turns with the link. That of a slider turns with b, and acts where a is. */
static void allow_for_turning(struct tie *tie, const struct p2_edge *edge,
                              const struct p2_bodies *bodies)
{
    if (p2_kind_of_form(edge->form) == PHYS2D_LINK && !(edge->form & P2_ELASTIC_JOINT))
        tie->turning = 2 / tie->anchors.length;
    if (p2_kind_of_form(edge->form) != PHYS2D_SLIDER || edge->nodes[1] == P2_NONE)
        return;
    for (size_t lane = 0; lane < WIDTH; lane++) {
        const struct p2_joint_state *own = &bodies->joints.at[tie->joints[lane]];
        vec place = vec_add(bodies->states.at[own->ends[0]].position, own->arms[0]);
        tie->arms[1][lane] =
            (real)vec_length(vec_sub(place, bodies->states.at[own->ends[1]].position));
    }
    tie->arms[1] = wide_max(tie->arms[1], tie->size);
    tie->turning = 1 / tie->arms[1];
}

/* The square of an impulse can overflow a float, as when a body is moved a great way. */
P2_INLINE wide size_of(wide_vec impulse)
{
    return wide_min(wide_length(impulse), wide_of(PRECISION == P2_IN_FLOATS ? 0x1p64 : INFINITY));
}

P2_INLINE void add_load(struct node *nodes, struct p2_edge edge, const struct tie *tie)
{
    const wide peak = tie->peak;
#pragma GCC unroll 2
    for (size_t end = 0; end < 2; end++) {
        if (edge.nodes[end] == P2_NONE)
            continue;
        nodes[edge.nodes[end]].moment += peak * tie->arms[end];
        if (edge.form != P2_PLAIN_HINGE)
            nodes[edge.nodes[end]].pull += peak * tie->turning;
    }
}

static void load_gang(const struct work *work)
{
    const wide weight = load_nodes(work) * (real)(1 / P2_JOINT_COMPLIANCE);
    for (size_t lane = 0; lane < WIDTH; lane++) {
        const uint32_t *joints =
            work->solver->mechanisms.joints.at + mechanism_in(work, lane)->edges.first;
        for (uint32_t i = 0; i < work->edge_count; i++)
            work->ties[i].joints[lane] = joints[i];
    }
    struct drive *drive = work->drives;
    for (uint32_t i = 0; i < work->edge_count; i++) {
        const struct p2_edge *edge = &work->edges[i];
        struct tie *tie = &work->ties[i];
        tie->weight = weight;
        tie->turning = tie->pull = tie->total.x = tie->total.y = wide_of(0);
        tie->drive = edge->form & P2_DRIVEN ? drive++ : NULL;
        load_tie(work, edge, tie);
        allow_for_turning(tie, edge, work->solver->bodies);
        add_load(work->nodes, *edge, tie);
    }
}

/* Makes room for the memory of the group's gangs too. */
static bool add_gangs(struct p2_solver *solver, struct p2_group *group)
{
    struct p2_mechanisms *mechanisms = &solver->mechanisms;
    struct p2_gang *last = NULL;
    group->gangs[PRECISION].first = (uint32_t)mechanisms->gangs.count;
    for (uint32_t i = 0; i < mechanisms->all.count; i++) {
        const struct p2_mechanism *mechanism = &mechanisms->all.at[i];
        uint32_t body = mechanisms->bodies.at[mechanism->nodes.first];
        if (mechanism->precision != PRECISION || !p2_is_awake(solver->bodies, body) ||
            &solver->groups[p2_island_of(solver, body)->pace] != group)
            continue;
        if (!last || last->count == WIDTH ||
            mechanisms->all.at[last->mechanisms[0]].pattern != mechanism->pattern) {
            if (!P2_PUSH(mechanisms->gangs, (struct p2_gang){.start = mechanisms->lasting.count}) ||
                !P2_RESIZE(mechanisms->lasting, mechanisms->lasting.count +
                                                    lasting_bytes(mechanism) / P2_CACHE_LINE + 1) ||
                !P2_RESERVE(mechanisms->passing, passing_bytes(mechanism) / P2_CACHE_LINE + 1))
                return false;
            last = &mechanisms->gangs.at[mechanisms->gangs.count - 1];
        }
        last->mechanisms[last->count++] = i;
    }
    group->gangs[PRECISION].end = (uint32_t)mechanisms->gangs.count;
    return true;
}

static void load_gangs(struct p2_solver *solver, const struct p2_group *group)
{
    struct work work;
    work.h = (real)p2_substep_of(solver, group);
    for (uint32_t k = group->gangs[PRECISION].first; k < group->gangs[PRECISION].end; k++) {
        find_work(&work, solver, k);
        load_gang(&work);
    }
}

/* The lanes that are left over share the first lane's records. In doubles that is stored last. In
 * floats, where no joint has an end that cannot move, they all store the same. */
P2_INLINE void change_members(p2_quad *all, const struct node *node, wide x, wide y, wide spin)
{
    wide_add_to_records(all, node->members, x, y, spin * node->rim);
}

P2_INLINE const struct p2_member *member_of(const struct work *work, const struct node *node,
                                            size_t lane)
{
    return &work->solver->members.at[node->members[lane] / sizeof(p2_quad)];
}

static void find_positions(const struct work *work)
{
    const p2_quad *offsets = work->solver->records.offsets;
    const wide time = wide_of(work->substep.time);
    EACH_NODE (work) {
        const struct wide_triple offset = wide_gather(offsets, node->members);
        motion->end.position = wide_add(wide_mul_add(node->position, node->velocity, time),
                                        (wide_vec){offset.of[P2_X], offset.of[P2_Y]});
    }
}

/* A mechanism in floats has no joint to anything outside it, so its places and velocities can count
 * from those of its last body. Their rounding then depends on its span alone. */
static void warm_mechanisms(struct p2_solver *solver, const struct p2_group *group)
{
    static const struct p2_member origin;
    for (uint32_t k = group->gangs[PRECISION].first; k < group->gangs[PRECISION].end; k++) {
        struct work work;
        find_work(&work, solver, k);
        const struct p2_member *bases[WIDTH];
        for (size_t lane = 0; lane < WIDTH; lane++)
            bases[lane] = PRECISION == P2_IN_FLOATS
                              ? member_of(&work, &work.nodes[work.node_count - 1], lane)
                              : &origin;
        for (struct node *node = work.nodes; node < work.nodes + work.node_count; node++) {
            p2_axes places[WIDTH], velocities[WIDTH], turnings[WIDTH];
#pragma GCC unroll 8
            for (size_t lane = 0; lane < WIDTH; lane++) {
                const struct p2_member *member = member_of(&work, node, lane);
                places[lane] = p2_axes_of(member->position) - p2_axes_of(bases[lane]->position);
                velocities[lane] = p2_axes_of(member->velocity) - p2_axes_of(bases[lane]->velocity);
                turnings[lane] = (p2_axes){member->angle, member->spin};
            }
            const wide_vec turning = wide_of_pairs(turnings);
            node->position = wide_of_pairs(places);
            node->velocity = wide_of_pairs(velocities);
            node->angle = turning.x;
            node->spin = turning.y;
            change_members(solver->records.changes, node, node->applied[0], node->applied[1],
                           node->applied[2]);
        }
    }
}

static void store_tie(const struct work *work, const struct p2_edge *edge, const struct tie *tie)
{
    struct p2_bodies *bodies = work->solver->bodies;
    bool is_link = p2_kind_of_form(edge->form) == PHYS2D_LINK;
    wide force = (is_link ? tie->pull : size_of(tie->total)) / (real)bodies->dt;
    p2_quad accelerations[2][WIDTH] = {0};
    for (size_t end = 0; end < 2; end++) {
        if (edge->nodes[end] == P2_NONE)
            continue;
        const wide *applied = work->nodes[edge->nodes[end]].applied;
        wide_to_records(accelerations[end], applied[0] * work->rate, applied[1] * work->rate,
                        applied[2] * work->rate);
    }
    for (size_t lane = 0; lane < work->gang->count; lane++) {
        struct p2_joint_load *load = &bodies->joints.at[tie->joints[lane]].load;
        load->force = force[lane];
        load->peak = tie->peak[lane];
        if (edge->form & P2_BREAKABLE_JOINT)
            load->filtered = tie->filtered[lane];
        for (size_t end = 0; end < 2; end++)
            memcpy(load->accelerations[end], &accelerations[end][lane],
                   sizeof *load->accelerations);
        for (size_t k = 0; !ONLY_TWIGS && k < 3; k++)
            load->creeps[k] = (float)(tie->creeps[k][lane] * work->rate);
        EACH_TERM (edge->form)
            load->bounds[i] = (int8_t)tie->drive->bounds[i][lane];
    }
}

static void store_mechanisms(struct p2_solver *solver, const struct p2_group *group)
{
    struct work work;
    work.rate = (real)(1 / p2_substep_of(solver, group));
    for (uint32_t k = group->gangs[PRECISION].first; k < group->gangs[PRECISION].end; k++) {
        find_work(&work, solver, k);
        for (uint32_t i = 0; i < work.edge_count; i++)
            store_tie(&work, &work.edges[i], &work.ties[i]);
    }
}

#endif
