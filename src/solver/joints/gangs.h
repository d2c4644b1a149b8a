/* A gang has one mechanism in each lane. A lane that is left over works on a copy of the first,
 * and gives nothing back. No lane's result depends on the others. */
#ifndef P2_GANGS_H
#define P2_GANGS_H

#include "solver/groups.h"
#include "solver/joints/cholesky.h"
#include "solver/joints/drive.h"

/* A mechanism in floats has only twigs, so those kernels leave out the rest. */
enum { IN_FLOATS = sizeof(real) == sizeof(float) };
static const enum p2_precision PRECISION = IN_FLOATS ? P2_IN_FLOATS : P2_IN_DOUBLES;

/* A body, for a tick. Each triple is x, y and angle. */
struct node {
    wide_vec position, velocity; /* of its member, at the start of the round */
    wide angle, spin;
    wide rim, per_rim;
    wide applied[3];         /* the change that its joints' impulses make in a substep */
    wide trend[3];           /* by how much that grew in the last substep */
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
    wide total;         /* N s: the sizes of its impulses in the tick, or a link's pulls */
    struct anchors anchors;
    wide turning; /* 1/m: how fast the direction of its force turns as its bodies move */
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

/* The joints that are no twigs' run from `twig_count` to this. */
P2_INLINE uint32_t trunk_end(const struct work *work)
{
    return IN_FLOATS ? work->twig_count : work->edge_count;
}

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

#endif
