/* The constants of the model. A few that only one file uses are in that file.
 *
 * A body's size is a ball's radius, or the radius of the largest circle within an outline's convex
 * hull. A pair's size is the smaller of the two, up to the limit below. Lengths marked "sizes" are
 * multiples of that. */
#ifndef P2_TUNING_H
#define P2_TUNING_H

/* Rounding */

/* The fraction of a size, an angle or a speed that is only the rounding of doubles. */
#define P2_NOISE 1e-11

/* Sizes: a gap that counts as none. It is above the rounding of floats. */
#define P2_SLOP 2e-5

/* Of what gravity adds in a substep: a speed that is only the rounding of floats. */
#define P2_FLOAT_NOISE 8e-6

/* Shapes */

/* A line of no thickness has no side to be pushed to, so an outline or link that moves has a radius
 * of at least this fraction of its length. */
#define P2_MIN_THICKNESS 2e-4

/* A pair's size is at most this many times its greater radius, so that its tolerances stay within
 * its skin. */
#define P2_MAX_SIZE_IN_RADII 10.0

/* Of its radius: how far the core of an outline that is laid flush is drawn back, with up to two
 * skins more for a polygon. See collision/flush.h. */
#define P2_FLUSH_INSET 0.25

/* A link keeps the next ball of its chain at most this fraction of their distance away, so that a
 * chain of links that are thicker than they are long can lie straight. */
#define P2_NEIGHBOUR_REACH 0.99

/* The restitution threshold: when a meeting is a lasting contact and not an impact */

/* A pair with less restitution is judged as if it had this much, so that its impacts are exact. */
#define P2_MIN_RESTITUTION 0.25

/* A pair that loses no energy bounces down to this fraction of the usual threshold. */
#define P2_ELASTIC_THRESHOLD (1.0 / 16)

/* The fraction of gravity that counts as pressing two supported bodies together side by side. */
#define P2_SIDEWAYS_PRESSURE 0.02

/* A blow counts as level if less than this fraction of gravity presses the pair together. */
#define P2_LEVEL_BLOW 0.25

/* Times sqrt(g size): the slowest rebound from a body in a pile. */
#define P2_PILE_REBOUND 1.25

/* A body is in a pile if another that can move presses on it with this fraction of its weight. */
#define P2_PILE_LOAD 0.01

/* So is any inelastic body without joints, and any outline with no bounce, in an island where this
 * many bear two loads or more, or have no bounce. */
#define P2_PILE_BODIES 100

/* So is a body of little bounce that follows one which is landing on that island, and lies in its
 * wake. A wake holds all within P2_WAKE sizes of the last P2_WAKE sizes of a body's way. Only a
 * body that goes that far within P2_WAKE_TICKS has one. */
#define P2_WAKE 2.0
enum { P2_WAKE_TICKS = 3 };

/* In an island of no more bodies than this, a blow with no bounce acts at once through all that
 * touch, if joints take part or one mass is over that many times the other. */
enum { P2_FEW_BODIES = 16 };
#define P2_UNEVEN_MASSES 2.0

/* Lasting contacts */

/* Sizes: a gap that may close for reasons that the velocities do not show. */
#define P2_CONTACT_MARGIN 0.06

/* Sizes: a body does not feel a corner that it would only graze this deeply, so seams are smooth.
 */
#define P2_GRAZE 0.01

/* Radians: a body that slides along a fixed curve does not bounce at a gentler corner. */
#define P2_GENTLE_CORNER 0.06

/* Sizes: an overlap that is not pushed out. Two points of a manifold strike together if their gaps
 * differ by less, and by less than this fraction of their distance. */
#define P2_DEAD_BAND 0.001

/* The fraction of an overlap that is pushed out in a substep. A push against the squeeze of a load
 * feeds any swaying that is slower than itself, so that part goes at this fraction in a twelfth of
 * a tick, however short the substeps are. */
#define P2_PUSH_RATE (1.0 / 360)

/* The push is no faster than gravity, and the contact's load, can stop again within this fraction
 * of a tick. */
#define P2_PUSH_STOPPING_TIME 0.25

/* A contact that bears this many times all the outside forces on its island is jammed, as in an
 * over-full box, and is not pushed out. */
#define P2_JAMMED_LOAD 20.0

/* In a substep, an impulse moves this fraction of the way to its running mean, and the mean this
 * fraction of the way to it. That damps a pile's swaying, and does not let it creep. */
#define P2_LEAK (1.0 / 48)
#define P2_MEAN_RATE (1.0 / 144)

/* In a large island, the push and the leak between balls run at this fraction of their rates.
 * Pushes add up over its depth, and would throw its top into the air. Between the balls of a pile
 * the mean is slowed in place of the push, which damps that swaying and lets overlaps go sooner.
 * All three rates are there divided by the slices, so that more substeps keep a deeper pile from
 * swaying. */
#define P2_DEEP_PILE_RATE 0.4

/* Sizes: the dead band between those balls. Pushing out less keeps a deep pile creeping, and now
 * and then collapsing, long after it has landed. */
#define P2_DEEP_DEAD_BAND 0.005

/* A body with more loaded contacts or links than this is a hub, and gets a second pass. */
enum { P2_MAX_PLAIN_CONSTRAINTS = 6 };

/* Substeps */

enum {
    P2_ROUND = 4,       /* substeps between two runs of the narrow phase */
    P2_SLICE = 12,      /* substeps in a slice, of which an island takes a whole number in a tick */
    P2_MAX_SLICES = 64, /* in a tick */
};

/* Sizes: how far a steady load, and how far an impact, should squeeze a contact. The first is
 * within the dead band, since pushing a light body out from under a heavy one can keep both
 * swaying. Overlap past the second adds nothing to the push. */
#define P2_LOAD_SQUEEZE 0.0005
#define P2_IMPACT_SQUEEZE 0.05

/* A contact gives way only to the part of its load that is above the running mean, as when a pile
 * lands. Between two bodies of a pile, that part asks for the substeps of a steady load this many
 * times as great. */
#define P2_SURGE_WEIGHT 8.0

/* A pile with less friction than this flows, so that all of its load counts as such a surge. */
#define P2_FLUID_FRICTION 0.02

/* Radians: how far a touching outline or a link should turn in a substep, and how far the phase of
 * an oscillation on a spring or a taut link should advance. */
#define P2_SUBSTEP_TURN 0.02
#define P2_SPRING_PHASE 0.0625
#define P2_TENSION_PHASE 0.1

/* Contacts and links times slices. An island takes all the slices that the figures above ask for
 * while it is within this work; past it, its substeps may be up to this many times as long, or the
 * second number if most of its bodies have links. */
#define P2_ISLAND_WORK 4000.0
#define P2_COARSEST_SUBSTEP 20.0
#define P2_COARSEST_LINK_SUBSTEP 10.0

/* One in this many of an island's bodies may ask for more substeps than it gets. The second is
 * for one whose bodies mostly have links or joints, since no event keeps those from stretching. */
enum { P2_BODIES_PER_OUTLIER = 32, P2_KNOTS_PER_OUTLIER = 512 };

/* A body is nearly still if it moves less in a tick than an impact may squeeze. In a large heap of
 * mechanisms it asks for fewer substeps, by this many factors of the root of 2. */
enum { P2_STILL_RELIEF = 3 };

/* An island drops to fewer slices only if those would do with this factor to spare. */
#define P2_SLICE_HYSTERESIS 1.4

/* Forces count as steady over an interval if a parabola misses the mean velocity by less than this
 * fraction of the velocity gained. Air does for as long as it changes the speed by this fraction.
 */
#define P2_STEADY_FORCE 0.02

/* Depenetration */

/* Sizes: the overlap from which bodies are moved apart if they bear no load, and if they do. */
#define P2_UNLOADED_OVERLAP 0.008
#define P2_LOADED_OVERLAP 0.15

/* In a tick an overlap shrinks by this fraction of itself and of a quarter size, until it is within
 * the dead band. */
#define P2_DEPENETRATION_RATE 0.2

/* Of a pair's inverse mass. Where there is no room, it lets the overlaps even out and come to rest.
 */
#define P2_DEPENETRATION_SOFTNESS 1.0

/* A ball that is laid on more others hits none until they have parted. */
enum { P2_MAX_SPAWN_PAIRS = 64 };

/* Links */

/* A link's compliance, as fractions of its balls' inverse masses and of that of the heaviest body
 * in its island. It lets a chain that is taut between two fixed points be solved. */
#define P2_LINK_COMPLIANCE 1e-8
#define P2_TAUT_COMPLIANCE 1e-4

/* Chains take the straightest way through a ball, judged in this many steps to a right angle, so
 * that a net at rest keeps its chains. */
#define P2_STRAIGHTNESS_STEPS 3.7

/* A link that is off its length by more than this fraction takes the difference up as slack. */
#define P2_MAX_STRETCH 0.1

/* The square of the phase by which a ball under tension swings sideways in a substep. Past
 * P2_TENSION_PHASE its links ignore the length that swinging adds; above this, they damp the swing.
 */
#define P2_MAX_RINGING 0.5

/* A link counts as jammed if a contact presses one of its balls, and it is off its length by less
 * than this fraction. */
#define P2_JAMMED_STRETCH 0.02

/* Times the weight of its island's heaviest body: the most that a jammed link can bear and still
 * mend at its full rate. */
#define P2_LIGHT_LOAD 5.0

/* 1/s: how fast a link mends a stretch, or a joint closes and forgets its greatest force; how fast
 * a link does if it is jammed; and how fast it takes up slack. */
#define P2_MENDING_RATE 10.0
#define P2_JAMMED_MENDING_RATE 2.0
#define P2_SLACK_RATE 6.0

/* s: a rigid link meets a jerk with a force that grows as the substeps shorten, so what snaps it is
 * its tension averaged over this time. */
#define P2_SNAP_TIME 0.004

/* Links: a chain this long bends as a rope does, even if its balls are no knots. */
enum { P2_SHORTEST_ROPE = 6 };

/* 1/s: how fast bending at a knot dies away, and how much each rad/s of bending adds to that. */
#define P2_BENDING_LOSS 8.0
#define P2_WHIPPING_LOSS 1.0

/* Joints. A joint's size is the greatest of its bodies' radii and arms. */

/* A joint's compliance, as a fraction of the inverse of its whole mechanism's mass. It lets a
 * mechanism be solved that is taut, or has more joints than it needs. */
#define P2_JOINT_COMPLIANCE 1e-5

/* The same while its bodies are moved to close it. It is softer, or a mechanism that is nearly taut
 * would be moved far to gain little. */
#define P2_PROJECTION_COMPLIANCE 1e-2

/* Radians: how far the phase of a body that rings under its joints' forces should advance in a
 * substep. Past the square below, its joints ignore the error that its spin adds. */
#define P2_JOINT_PHASE 0.15
#define P2_QUIET_JOINT_RINGING 0.1

/* Radians: how far a light body should turn in a substep, if a heavy one gave it its energy. */
#define P2_WHIP_TURN 0.01

/* The contacts that a joint counts as, towards P2_ISLAND_WORK. */
enum { P2_JOINT_WORK = 4 };

/* In an impact, a row adds nothing to the joints' if they leave it this fraction of its inverse
 * mass. */
#define P2_REDUNDANT_ROW 1e-7

/* How often a mechanism or a chain is solved in a substep, to find which limits, motors, joints and
 * links hold. */
enum { P2_MAX_JOINT_PASSES = 12 };

/* Impacts */

/* Ticks: impacts closer in time than this are simultaneous. */
#define P2_SAME_MOMENT 6e-10

enum {
    P2_MAX_IMPACT_LINKS =
        32,               /* rows of links and joints, through which an impact is felt at once */
    P2_ROUGH_PASSES = 4,  /* of Gauss-Seidel over points that do not bounce */
    P2_IMPACT_WORK = 2000 /* rows times passes, over simultaneous impacts */
};

/* Passes over outlines that bear a weight end when one changes the speeds by this fraction of the
 * most so far. */
#define P2_BEARING_RESIDUE 0.01

/* Sizes: how much further a pair that is too slow to bounce may sink between two events. */
#define P2_SINK_ALLOWANCE 0.01

/* The fraction of the greatest depth that the solver's own contacts may sink by with no event. */
#define P2_UNWATCHED_DEPTH (2.0 / 3)

/* The fraction of the sum of two radii that the event loop keeps between their cores. */
#define P2_CORE_CLEARANCE 0.5

/* Past that, the fraction of the distance that is given up between two events. */
#define P2_CRUSHING 1e-9

/* Each impact in a tick, or in an interval of the solver, adds 1 - e² to a body's losses. Past the
 * first limit the body has collapsed and counts as in a pile, and past twice that it no longer
 * bounces. Past the last it joins an impact zone. */
#define P2_COLLAPSE_LOSSES 8.0
#define P2_NO_BOUNCE_LOSSES (2 * P2_COLLAPSE_LOSSES)
#define P2_ZONE_LOSSES 48.0

/* Two free balls add nothing until they have had this many impacts between them. */
enum { P2_UNCOUNTED_IMPACTS = 32 };

/* What an impact adds at least if no time has passed since the last one. */
#define P2_INSTANT_LOSS (1.0 / 16)

/* Past either of these in a tick, for a body and for a world, every impact adds 1. Counting out
 * 314159 with two balls takes 156,000. */
enum { P2_MAX_BODY_IMPACTS = 250000, P2_MAX_WORLD_IMPACTS = 8000000 };

/* The same for an outline or a linked ball that meets a motor. */
enum { P2_MAX_MOTOR_IMPACTS = 1000 };

/* Sleep */

/* Times sqrt(g size): a supported body is still below this speed. */
#define P2_STILL_LONE_BALL 1e-5
#define P2_STILL_BODY 3e-4 /* an outline, or a ball with links */
#define P2_STILL_IN_PILE 3e-3
#define P2_STILL_RATTLING 3e-2 /* a ball that rolls in a hollow of a pile, or under its arch */

/* Sizes/s²: that g is at least this, so that what a spring presses together can sleep in space. */
#define P2_LEAST_GRAVITY 1e-6

/* An island sleeps once it has been still for this many seconds, and this many sqrt(size / g). */
#define P2_SLEEP_TIME 0.5
#define P2_SLEEP_FALLS 3.0

/* Sizes: nothing sleeps while a deeper overlap is being pushed out. */
#define P2_SLEEP_OVERLAP 0.015

#endif
