#include "batch/svg.h"

#include <math.h>
#include <string.h>

/* In the SVG's units. */
enum {
    MARGIN = 16,
    UNITS_PER_PIXEL = 2,
    MIN_RADIUS = 2,
    SQUARE = 12,
    TRAIL_WIDTH = 4,
    FONT_SIZE = 40
};

struct writer {
    struct buffer *file;
    uint64_t frames;
    double interval;       /* s */
    bool has_chequer[256]; /* whether the pattern of that colour has been defined */
};

/* Of xterm's colours, 16 to 231 are a 6x6x6 cube and the rest are greys. */
static unsigned rgb_of(int64_t color)
{
    static const unsigned levels[] = {0, 95, 135, 175, 215, 255};
    if (color >= 232)
        return (unsigned)(8 + 10 * (color - 232)) * 0x10101;
    color -= 16;
    return levels[color / 36] << 16 | levels[color / 6 % 6] << 8 | levels[color % 6];
}

static void put_first_value(struct buffer *file, const struct channel *channel)
{
    buffer_put(file, channel->values.bytes, strcspn(channel->values.bytes, ";"));
}

/* Each value is given once with its time, or else once for every frame, whichever is shorter. */
static void put_keyframes(const struct writer *writer, const struct channel *channel)
{
    int digits = (int)ceil(log10((double)writer->frames)) + 1;
    double repeats = (double)(writer->frames - channel->count);
    bool has_times = repeats * (double)channel->values.size / (double)channel->count >
                     (double)channel->count * (digits + 3);
    const char *value = channel->values.bytes;
    buffer_put_text(writer->file, " values=\"");
    for (size_t i = 0; i < channel->count; i++) {
        size_t size = strcspn(value, ";");
        uint64_t start = channel_frame(channel, i);
        uint64_t end = i + 1 < channel->count ? channel_frame(channel, i + 1) : writer->frames;
        for (uint64_t frame = start; frame < (has_times ? start + 1 : end); frame++) {
            buffer_put_text(writer->file, frame > 0 ? ";" : "");
            buffer_put(writer->file, value, size);
        }
        value += size + 1;
    }
    buffer_put_text(writer->file, has_times ? "\" keyTimes=\"0" : "");
    for (size_t i = 1; has_times && i < channel->count; i++)
        buffer_printf(writer->file, ";%.*f", digits,
                      (double)channel_frame(channel, i) / (double)writer->frames);
    buffer_printf(writer->file,
                  "\" dur=\"%.5fs\" calcMode=\"discrete\" repeatCount=\"indefinite\"/>",
                  (double)writer->frames * writer->interval);
}

static void put_animations(const struct writer *writer, const struct channel channels[CHANNELS])
{
    static const char *const openings[] = {
        [CHANNEL_PLACE] = "<animateTransform attributeName=\"transform\" type=\"translate\"",
        [CHANNEL_ANGLE] =
            "<animateTransform attributeName=\"transform\" type=\"rotate\" additive=\"sum\"",
        [CHANNEL_POINTS] = "<animate attributeName=\"points\"",
        [CHANNEL_DISPLAY] = "<animate attributeName=\"display\""};

    /* An animated transform replaces the whole attribute, so it must restate a constant part. */
    const struct channel *angle = &channels[CHANNEL_ANGLE];
    bool moves = channels[CHANNEL_PLACE].count > 1 || angle->count > 1;
    bool is_turned = angle->count > 0 && strcmp(angle->values.bytes, "0;") != 0;
    bool wanted[] = {[CHANNEL_PLACE] = moves,
                     [CHANNEL_ANGLE] = moves && is_turned,
                     [CHANNEL_POINTS] = channels[CHANNEL_POINTS].count > 1,
                     [CHANNEL_DISPLAY] = channels[CHANNEL_DISPLAY].count > 1};
    for (size_t kind = 0; kind < sizeof wanted / sizeof *wanted; kind++)
        if (wanted[kind]) {
            buffer_put_text(writer->file, openings[kind]);
            put_keyframes(writer, &channels[kind]);
        }
}

static void define_chequer(struct writer *writer, int64_t color)
{
    if (!writer->has_chequer[color])
        buffer_printf(writer->file,
                      "<pattern id=\"chequer%d\" width=\"%d\" height=\"%d\" viewBox=\"0 0 2 2\" "
                      "patternUnits=\"userSpaceOnUse\"><path d=\"M0 0H1V2H2V1H0Z\" fill=\"#%06x\" "
                      "opacity=\"0.6\"/></pattern>\n",
                      (int)color, 2 * SQUARE, 2 * SQUARE, rgb_of(color));
    writer->has_chequer[color] = true;
}

static void put_paint(struct buffer *file, const struct track_key *key)
{
    bool is_line = key->kind == PHYS2D_SHAPE_POLYLINE, is_disc = key->kind == PHYS2D_SHAPE_DISC;
    double width = is_disc ? LINE_WIDTH : fmax(2 * key->radius, LINE_WIDTH);
    if (key->fill == PHYS2D_FILL_CHEQUERED && is_line) {
        buffer_printf(file, " stroke=\"url(#chequer%d)\" stroke-width=\"%.1f\"", (int)key->color,
                      fmax(width, 2 * SQUARE));
        return;
    }
    if (key->fill == PHYS2D_FILL_CHEQUERED)
        buffer_printf(file, " fill=\"url(#chequer%d)\"", (int)key->color);
    if (key->fill == PHYS2D_FILL_SOLID && !is_line) {
        buffer_printf(file, " fill=\"#%06x\"", rgb_of(key->color));
        if (is_disc || (key->radius == 0 && !key->edge_color))
            return;
    }
    buffer_printf(file, " stroke=\"#%06x\" stroke-width=\"%.1f\"",
                  rgb_of(key->edge_color ? key->edge_color : key->color), width);
    if (key->fill == PHYS2D_FILL_DASHED)
        buffer_printf(file, " stroke-dasharray=\"%d\" stroke-linecap=\"butt\"", 2 * LINE_WIDTH);
}

static void put_shape(struct writer *writer, const struct track *track)
{
    static const char *const tags[] = {[PHYS2D_SHAPE_DISC] = "circle",
                                       [PHYS2D_SHAPE_POLYLINE] = "polyline",
                                       [PHYS2D_SHAPE_POLYGON] = "polygon",
                                       [PHYS2D_SHAPE_TEXT] = "text"};
    struct buffer *file = writer->file;
    const struct track_key *key = &track->key;
    const struct channel *channels = track->channels;
    if (key->fill == PHYS2D_FILL_CHEQUERED)
        define_chequer(writer, key->color);
    buffer_printf(file, "<%s transform=\"translate(", tags[key->kind]);
    put_first_value(file, &channels[CHANNEL_PLACE]);
    if (channels[CHANNEL_POINTS].count > 0) {
        buffer_put_text(file, ") rotate(");
        put_first_value(file, &channels[CHANNEL_ANGLE]);
        buffer_put_text(file, ")\" points=\"");
        put_first_value(file, &channels[CHANNEL_POINTS]);
        buffer_put_text(file, "\"");
    } else if (key->kind == PHYS2D_SHAPE_DISC) {
        buffer_printf(file, ")\" r=\"%.1f\"", fmax(key->radius, MIN_RADIUS));
    } else {
        buffer_put_text(file, ")\" dy=\"0.35em\"");
    }
    put_paint(file, key);
    buffer_put_text(file,
                    *channels[CHANNEL_DISPLAY].values.bytes == 'n' ? " display=\"none\">" : ">");
    put_animations(writer, channels);
    buffer_put_text(file, track->text.bytes ? track->text.bytes : "");
    buffer_printf(file, "</%s>\n", tags[key->kind]);
}

static void put_trail(struct buffer *file, const struct track *track)
{
    const struct buffer *places = &track->channels[CHANNEL_TRAIL].values;
    buffer_put_text(file, "<polyline points=\"");
    for (size_t i = 0; i + 1 < places->size; i++)
        buffer_put(file, places->bytes[i] == ';' ? " " : &places->bytes[i], 1);
    buffer_printf(file, "\" stroke=\"#%06x\" stroke-width=\"%d\" opacity=\"0.75\"/>\n",
                  rgb_of(track->trail_color), TRAIL_WIDTH);
}

static void put_text_element(struct buffer *file, const char *tag, const char *text)
{
    if (!*text)
        return;
    buffer_printf(file, "<%s>", tag);
    buffer_put_xml(file, text);
    buffer_printf(file, "</%s>\n", tag);
}

/* A white outline keeps a label legible over the bodies. */
static void put_labels(struct buffer *file, const struct animation *animation,
                       const phys2d_level *level)
{
    phys2d_label label = PHYS2D_INIT(phys2d_label);
    for (size_t i = 0; phys2d_level_label(level, i, &label) == PHYS2D_OK; i++) {
        buffer_printf(file,
                      "<text x=\"%.0f\" y=\"%.0f\" dy=\"0.35em\" font-weight=\"normal\" "
                      "fill=\"#222\" stroke=\"#fff\" stroke-width=\"%d\" paint-order=\"stroke\">",
                      label.position.x * animation->scale,
                      (animation->size.y - label.position.y) * animation->scale, LINE_WIDTH);
        buffer_put_xml(file, label.text);
        buffer_put_text(file, "</text>\n");
    }
}

void svg_write(struct buffer *file, struct animation *animation, double interval,
               const phys2d_level *level)
{
    int width = (int)lround(animation->size.x * animation->scale) + 2 * MARGIN;
    int height = (int)lround(animation->size.y * animation->scale) + 2 * MARGIN;
    buffer_printf(file,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                  "viewBox=\"%d %d %d %d\" fill=\"none\" stroke-linecap=\"round\" "
                  "stroke-linejoin=\"round\" font-family=\"sans-serif\" font-size=\"%d\" "
                  "font-weight=\"bold\" text-anchor=\"middle\">\n",
                  width / UNITS_PER_PIXEL, height / UNITS_PER_PIXEL, -MARGIN, -MARGIN, width,
                  height, FONT_SIZE);
    put_text_element(file, "title", phys2d_level_title(level));
    put_text_element(file, "desc", phys2d_level_about(level));
    buffer_printf(file, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#fff\"/>\n",
                  -MARGIN, -MARGIN, width, height);

    struct writer writer = {.file = file, .frames = animation->frames, .interval = interval};
    animation_sort(animation);
    for (size_t i = 0; i < animation->track_count; i++)
        if (animation->tracks[i]->channels[CHANNEL_TRAIL].count > 1)
            put_trail(file, animation->tracks[i]);
        else if (animation->tracks[i]->end_frame > 0)
            put_shape(&writer, animation->tracks[i]);
    put_labels(file, animation, level);
    buffer_put_text(file, "</svg>\n");
}
