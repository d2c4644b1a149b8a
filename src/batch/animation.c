#include "batch/animation.h"

#include <phys2d/phys2d.h>

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { MIN_ELEMENT_BYTES = 40, PART_TRAIL = -1 };

static int compare_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct track_key));
}

static void note_status(struct animation *animation, phys2d_status status)
{
    if (animation->status == PHYS2D_OK)
        animation->status = animation->bytes > MAX_BYTES ? PHYS2D_ERR_LIMIT : status;
}

static struct track *add_track(struct animation *animation, struct track_key key)
{
    if (animation->track_count == animation->track_capacity) {
        size_t capacity = 2 * animation->track_capacity + 1;
        struct track **grown = realloc(animation->tracks, capacity * sizeof(struct track *));
        if (!grown)
            return NULL;
        animation->tracks = grown;
        animation->track_capacity = capacity;
    }
    struct track *track = malloc(sizeof *track);
    if (track)
        *track = (struct track){.key = key, .serial = animation->track_count};
    if (!track || !tsearch(track, &animation->tree, compare_keys)) {
        free(track);
        return NULL;
    }
    animation->bytes += MIN_ELEMENT_BYTES;
    return animation->tracks[animation->track_count++] = track;
}

/* NULL once the animation has failed. */
static struct track *track_of(struct animation *animation, const phys2d_shape *shape)
{
    if (animation->status != PHYS2D_OK)
        return NULL;
    struct track_key key = {
        shape->body.bits, shape->part,  shape->kind,       shape->fill,
        shape->layer,     shape->color, shape->edge_color, shape->radius * animation->scale};
    struct track *const *found = tfind(&key, &animation->tree, compare_keys);
    struct track *track = found ? *found : add_track(animation, key);
    note_status(animation, track ? PHYS2D_OK : PHYS2D_ERR_MEMORY);
    return track;
}

/* Ends the value that has been put in the channel from offset `start` on. */
static void end_value(struct animation *animation, struct channel *channel, size_t start)
{
    struct buffer *values = &channel->values;
    buffer_put_text(values, ";");
    size_t size = values->size - start;
    if (channel->count > 0 && size == start - channel->last &&
        memcmp(values->bytes + channel->last, values->bytes + start, size) == 0) {
        values->size = start;
        values->bytes[start] = '\0';
    } else {
        uint64_t frame = channel->count > 0 ? animation->frames : 0;
        buffer_put(&channel->frames, &frame, sizeof frame);
        animation->bytes += channel->count > 0 ? size : 0;
        channel->last = start;
        channel->count++;
    }
    note_status(animation, values->status);
    note_status(animation, channel->frames.status);
}

/* Adding 0 turns -0 into 0. */
static void put_pair(struct buffer *buffer, double scale, double x, double y)
{
    buffer_printf(buffer, "%.0f %.0f", round(x * scale) + 0.0, round(y * scale) + 0.0);
}

static void record_place(struct animation *animation, struct channel *channel, phys2d_vec place)
{
    size_t start = channel->values.size;
    put_pair(&channel->values, animation->scale, place.x, animation->size.y - place.y);
    end_value(animation, channel, start);
}

static void record_angle(struct animation *animation, struct channel *channel, double angle)
{
    size_t start = channel->values.size;
    double degrees = remainder(-angle, 2 * M_PI) * 180 / M_PI;
    buffer_printf(&channel->values, "%g", round(100 * degrees) / 100 + 0.0);
    end_value(animation, channel, start);
}

static void record_points(struct animation *animation, struct channel *channel,
                          const phys2d_shape *shape)
{
    size_t start = channel->values.size;
    for (size_t i = 0; i < shape->point_count; i++) {
        buffer_put_text(&channel->values, i > 0 ? " " : "");
        put_pair(&channel->values, animation->scale, shape->points[i].x - shape->points[0].x,
                 shape->points[0].y - shape->points[i].y);
    }
    end_value(animation, channel, start);
}

static void record_display(struct animation *animation, struct track *track, const char *value)
{
    struct channel *channel = &track->channels[CHANNEL_DISPLAY];
    size_t start = channel->values.size;
    buffer_put_text(&channel->values, value);
    end_value(animation, channel, start);
}

static void record_shape(void *context, const phys2d_shape *shape)
{
    struct animation *animation = context;
    struct track *track = track_of(animation, shape);
    if (!track)
        return;
    if (track->end_frame == 0 && shape->text) {
        buffer_put_xml(&track->text, shape->text);
        note_status(animation, track->text.status);
    }
    if (track->end_frame == 0 && animation->frames > 0)
        record_display(animation, track, "none");
    track->end_frame = animation->frames + 1;
    record_display(animation, track, "inline");
    record_place(animation, &track->channels[CHANNEL_PLACE], shape->position);
    if (shape->point_count > 0) {
        record_angle(animation, &track->channels[CHANNEL_ANGLE], shape->angle);
        record_points(animation, &track->channels[CHANNEL_POINTS], shape);
    }
}

/* A trail is a track of its own, which outlasts any change in how its body looks. The many knots of
 * a rope or cloth would hide the picture under their trails. */
static void record_trail(void *context, const phys2d_shape *shape)
{
    struct animation *animation = context;
    phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
    phys2d_body body = PHYS2D_INIT(phys2d_body);
    (void)phys2d_body_motion(animation->world, shape->body, &motion);
    (void)phys2d_body_get(animation->world, shape->body, &body);
    if (shape->part != 0 || !motion.can_move || (body.flags & PHYS2D_KNOT))
        return;
    struct track *track = track_of(
        animation, &(phys2d_shape){.body = shape->body, .part = PART_TRAIL, .layer = shape->layer});
    if (!track)
        return;
    track->trail_color = shape->color;
    record_place(animation, &track->channels[CHANNEL_TRAIL], motion.position);
}

static void visit_shapes(struct animation *animation, phys2d_shape_visitor *visit)
{
    phys2d_settings settings = PHYS2D_INIT(phys2d_settings);
    (void)phys2d_world_settings(animation->world, &settings);
    animation->size = settings.size;
    animation->scale =
        FIGURE_SIZE / fmax(fmax(settings.size.x, settings.size.y), PHYS2D_MIN_RADIUS);
    phys2d_style style = {.struct_size = sizeof style, .backdrop = PHYS2D_BACKDROP_LIGHT};
    note_status(animation, phys2d_world_shapes(animation->world, &style,
                                               LINE_WIDTH / animation->scale, visit, animation));
}

phys2d_status animation_add_frame(struct animation *animation)
{
    visit_shapes(animation, record_shape);
    for (size_t i = 0; animation->frames > 0 && i < animation->track_count; i++)
        if (animation->tracks[i]->end_frame == animation->frames)
            record_display(animation, animation->tracks[i], "none");
    animation->frames++;
    return animation->status;
}

phys2d_status animation_extend_trails(struct animation *animation)
{
    visit_shapes(animation, record_trail);
    return animation->status;
}

static int compare_layers(const void *first, const void *second)
{
    const struct track *a = *(struct track *const *)first, *b = *(struct track *const *)second;
    if (a->key.layer != b->key.layer)
        return a->key.layer < b->key.layer ? -1 : 1;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

void animation_sort(struct animation *animation)
{
    if (animation->track_count > 0)
        qsort(animation->tracks, animation->track_count, sizeof(struct track *), compare_layers);
}

uint64_t channel_frame(const struct channel *channel, size_t index)
{
    uint64_t frame;
    memcpy(&frame, channel->frames.bytes + index * sizeof frame, sizeof frame);
    return frame;
}

void animation_free(struct animation *animation)
{
    for (size_t i = 0; i < animation->track_count; i++) {
        struct track *track = animation->tracks[i];
        tdelete(track, &animation->tree, compare_keys);
        buffer_free(&track->text);
        for (int kind = 0; kind < CHANNELS; kind++) {
            buffer_free(&track->channels[kind].values);
            buffer_free(&track->channels[kind].frames);
        }
        free(track);
    }
    free(animation->tracks);
}
