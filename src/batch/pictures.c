/* The commands draw and film, in each of their formats. */
#include "base/utf8.h"
#include "batch/batch.h"
#include "batch/svg.h"

#include <math.h>

/* Whether a character takes one column in any terminal. The program has no locale to ask. */
static bool is_narrow(uint32_t code)
{
    static const uint32_t ranges[][2] = {
        {0x20, 0xac},     {0xae, 0x2ff},    /* Latin, but for the soft hyphen */
        {0x370, 0x482},   {0x48a, 0x52f},   /* Greek and Cyrillic */
        {0x1e00, 0x1fff},                   /* Latin and Greek with more accents */
        {0x2010, 0x2027}, {0x2030, 0x205e}, /* punctuation */
        {0x2070, 0x20bf}, {0x2100, 0x22ff}, /* indices, currencies, arrows and mathematics */
    };
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
        if (code >= ranges[i][0] && code <= ranges[i][1])
            return true;
    return false;
}

static void draw_label(phys2d_canvas *canvas, const phys2d_label *label)
{
    phys2d_vec place = phys2d_view_to_canvas(canvas, label->position);
    for (const char *at = label->text; *at; at++)
        place.x -= p2_utf8_is_continuation(*at) ? 0 : 0.5;
    place = (phys2d_vec){round(place.x) + 0.5, floor(place.y) + 0.5};
    for (const char *at = label->text; *at;) {
        uint32_t code = p2_utf8_decode(&at, SIZE_MAX);
        phys2d_draw_glyph(canvas, phys2d_view_to_world(canvas, place), is_narrow(code) ? code : '?',
                          0);
        place.x++;
    }
}

/* Draws the present moment on run->canvas. */
static phys2d_status draw_canvas(struct run *run)
{
    const struct request *request = run->request;
    phys2d_status status = run->canvas ? PHYS2D_OK
                                       : phys2d_canvas_create(request->columns, request->rows,
                                                              request->glyphs, &run->canvas);
    if (status != PHYS2D_OK)
        return status;
    phys2d_canvas_clear(run->canvas);
    phys2d_view_fit(run->canvas, run->world);
    phys2d_draw_world(run->canvas, run->world, phys2d_level_selected(run->level));
    phys2d_label label = PHYS2D_INIT(phys2d_label);
    for (size_t i = 0; phys2d_level_label(run->level, i, &label) == PHYS2D_OK; i++)
        draw_label(run->canvas, &label);
    return PHYS2D_OK;
}

static phys2d_status print_buffer(const struct buffer *buffer)
{
    if (buffer->status == PHYS2D_OK)
        output_text(buffer->bytes, buffer->size);
    return buffer->status;
}

static phys2d_status print_text_row(const struct run *run, int row)
{
    char text[4 * PHYS2D_MAX_CANVAS + 1];
    phys2d_canvas_row(run->canvas, row, text, sizeof text);
    output_line(text);
    return PHYS2D_OK;
}

static phys2d_status print_ansi_row(const struct run *run, int row)
{
    int end = run->request->columns;
    while (end > 0 && ansi_cells_equal(ansi_cell_at(run->canvas, end - 1, row), ANSI_BLANK))
        end--;
    struct buffer line = {0};
    struct ansi_cell current = ANSI_BLANK;
    for (int column = 0; column < end; column++)
        ansi_put_cell(&line, &current, ansi_cell_at(run->canvas, column, row));
    ansi_reset(&line, &current);
    buffer_put_text(&line, "\n");
    phys2d_status status = print_buffer(&line);
    buffer_free(&line);
    return status;
}

static phys2d_status print_svg(struct run *run)
{
    struct buffer file = {0};
    svg_write(&file, &run->animation, run->interval, run->level);
    phys2d_status status = print_buffer(&file);
    buffer_free(&file);
    return status;
}

phys2d_status draw_sample(struct run *run)
{
    return run->request->trails ? animation_extend_trails(&run->animation) : PHYS2D_OK;
}

phys2d_status draw_finish(struct run *run)
{
    enum format format = run->request->format;
    if (format == FORMAT_SVG) {
        phys2d_status status = animation_add_frame(&run->animation);
        return status == PHYS2D_OK ? print_svg(run) : status;
    }
    phys2d_status status = draw_canvas(run);
    for (int row = 0; status == PHYS2D_OK && row < run->request->rows; row++)
        status = format == FORMAT_ANSI ? print_ansi_row(run, row) : print_text_row(run, row);
    return status;
}

phys2d_status film_sample(struct run *run)
{
    if (run->request->format == FORMAT_SVG)
        return animation_add_frame(&run->animation);
    if (run->intervals > MAX_BYTES / MIN_FRAME_BYTES)
        return PHYS2D_ERR_LIMIT;
    phys2d_status status = draw_canvas(run);
    return status == PHYS2D_OK
               ? cast_add_frame(&run->cast, run->canvas, phys2d_world_time(run->world))
               : status;
}

phys2d_status film_finish(struct run *run)
{
    if (run->request->format == FORMAT_SVG)
        return print_svg(run);
    phys2d_status status = cast_finish(&run->cast);
    return status == PHYS2D_OK ? print_buffer(&run->cast.file) : status;
}
