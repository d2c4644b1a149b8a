#include "level/build/picture.h"
#include "level/read/words.h"

enum { TAB_STOP = 8, FIRST_BOX = 0x2500, BOX_RISING = 0x2571, BOX_FALLING, BOX_CROSS };

enum {
    LEVEL = 1 << P2_EAST | 1 << P2_WEST,
    UPRIGHT = 1 << P2_NORTH | 1 << P2_SOUTH,
    RISING = 1 << P2_NORTH_EAST | 1 << P2_SOUTH_WEST,
    FALLING = 1 << P2_NORTH_WEST | 1 << P2_SOUTH_EAST
};

/* A hexadecimal digit for each box-drawing character: 1 east, 2 north, 4 west and 8 south. */
static const char BOX_ARMS[] = "55aa55aa55aa9999cccc33336666bbbbbbbbeeeeeeeedddddddd77777777ffff"
                               "ffffffffffff55aa5a999ccc333666bbbeeeddd777fff9c63000421842185a5a";

/* The lines from a cell's centre that its character always has. */
static unsigned arms_of(uint32_t code)
{
    if (code == '-' || code == '|')
        return code == '-' ? LEVEL : UPRIGHT;
    if (code == '/' || code == BOX_RISING)
        return RISING;
    if (code == '\\' || code == BOX_FALLING)
        return FALLING;
    if (code == BOX_CROSS)
        return RISING | FALLING;
    if (code < FIRST_BOX || code >= FIRST_BOX + sizeof BOX_ARMS - 1)
        return 0;
    char digit = BOX_ARMS[code - FIRST_BOX];
    unsigned ways = (unsigned)(p2_is_digit(digit) ? digit - '0' : digit - 'a' + 10);
    return (ways & 1) | (ways & 2) << 1 | (ways & 4) << 2 | (ways & 8) << 3;
}

static size_t column_after(size_t column, uint32_t code)
{
    return code == '\t' ? (column / TAB_STOP + 1) * TAB_STOP : column + 1;
}

static struct p2_span without_trailing_spaces(struct p2_span row)
{
    while (row.end > row.at && (row.end[-1] == ' ' || row.end[-1] == '\t'))
        row.end--;
    return row;
}

static size_t width_of(struct p2_span row)
{
    size_t width = 0;
    for (row = without_trailing_spaces(row); row.at < row.end && width <= P2_MAX_MAP_CELLS;)
        width = column_after(width, p2_take_character(&row));
    return width;
}

static bool is_end(struct p2_span line)
{
    struct p2_words words = p2_words_of(line);
    return p2_span_is(p2_take_word(&words), "end") && !p2_more_words(&words);
}

bool p2_picture_measure(struct p2_picture *picture, struct p2_lines *lines,
                        struct p2_report *report)
{
    *picture = (struct p2_picture){.lines = *lines};
    const char *at = p2_words_of(lines->line).word.at;
    while (!picture->last_line && p2_next_line(lines)) {
        if (is_end(lines->line)) {
            picture->last_line = lines->number;
        } else {
            size_t width = width_of(lines->line);
            picture->columns = width > picture->columns ? width : picture->columns;
            picture->rows++;
        }
    }
    if (!picture->last_line)
        return p2_fail(report, at,
                       "this \"map\" has no end: put a line that says \"end\" below its last row");
    if (picture->columns == 0)
        return p2_fail(report, at, "this \"map\" is empty: draw its rows before the \"end\"");
    return true;
}

static bool fail_character(struct p2_report *report, struct p2_span character, uint32_t code)
{
    if (p2_is_blank(code))
        return p2_fail(report, character.at,
                       "this space, U+%04X, is not a plain one, as a map needs: type it again",
                       (unsigned)code);
    return p2_fail(report, character.at,
                   "%s means nothing in a map: draw with # - | / \\ + _ or box-drawing lines, "
                   "o for a ball, @ the player, * a peg, x a goal, and . or a space for nothing",
                   p2_quote(character).text);
}

static bool load_row(struct p2_span row, uint32_t *cells, size_t *players, struct p2_report *report)
{
    row = without_trailing_spaces(row);
    for (size_t column = 0; row.at < row.end;) {
        const char *at = row.at;
        uint32_t code = p2_take_character(&row);
        if (!arms_of(code) && (code > 0x7f || !strchr(" \t.#+_oO@*xX", (int)code)))
            return fail_character(report, (struct p2_span){at, row.at}, code);
        if (code == '@' && ++*players > 1)
            return p2_fail(report, at,
                           "this is a second \"@\", and there is one player: "
                           "write o for other balls");
        cells[column] = code;
        column = column_after(column, code);
    }
    return true;
}

bool p2_picture_load(struct p2_picture *picture, struct p2_report *report)
{
    picture->cells = calloc(picture->columns * picture->rows, sizeof *picture->cells);
    if (!picture->cells)
        return p2_fail_for_memory(report);

    bool good = true;
    size_t players = 0;
    struct p2_lines lines = picture->lines;
    for (size_t row = 0; row < picture->rows && p2_next_line(&lines); row++) {
        p2_report_set_line(report, lines.line, lines.number);
        good &= load_row(lines.line, &picture->cells[row * picture->columns], &players, report);
    }
    p2_report_set_line(report, picture->lines.line, picture->lines.number);
    return good;
}

/* The character in the cell next to the one with this centre, or 0 off the picture. */
static uint32_t neighbour(const struct p2_picture *picture, struct p2_lattice_point centre,
                          unsigned heading)
{
    struct p2_lattice_point point = p2_lattice_step(centre, heading, 2);
    size_t column = (size_t)point.x / 2, height = (size_t)point.y / 2;
    if (point.x < 0 || point.y < 0 || column >= picture->columns || height >= picture->rows)
        return 0;
    return picture->cells[(picture->rows - 1 - height) * picture->columns + column];
}

/* A + reaches toward whatever reaches toward it. With nothing about, it is a small cross. */
static unsigned arms_of_plus(const struct p2_picture *picture, struct p2_lattice_point centre)
{
    unsigned arms = 0;
    for (unsigned heading = 0; heading < P2_HEADINGS; heading++) {
        uint32_t code = neighbour(picture, centre, heading);
        unsigned reaching = code == '+' || code == '#' ? LEVEL | UPRIGHT : arms_of(code);
        if (reaching & 1U << (heading + P2_HEADINGS / 2) % P2_HEADINGS)
            arms |= 1U << heading;
    }
    return arms ? arms : LEVEL | UPRIGHT;
}

static void trace_side(struct p2_lattice *lattice, struct p2_lattice_point centre, unsigned side)
{
    p2_lattice_draw(lattice, p2_lattice_step(centre, side + P2_HEADINGS - 1, 1), side + 2, 2);
}

static void trace_cell(const struct p2_picture *picture, size_t cell, struct p2_lattice *lattice)
{
    uint32_t code = picture->cells[cell];
    struct p2_lattice_point centre = p2_cell_centre(picture, cell);
    unsigned arms = code == '+' ? arms_of_plus(picture, centre) : arms_of(code);
    if (code == '_')
        trace_side(lattice, centre, P2_SOUTH);
    for (unsigned heading = 0; heading < P2_HEADINGS; heading++) {
        if (arms & 1U << heading)
            p2_lattice_draw(lattice, centre, heading, 1);
        if (code == '#' && heading % 2 == 0 && neighbour(picture, centre, heading) != '#')
            trace_side(lattice, centre, heading);
    }
}

void p2_picture_trace(const struct p2_picture *picture, struct p2_lattice *lattice)
{
    for (size_t cell = 0; cell < picture->columns * picture->rows; cell++)
        trace_cell(picture, cell, lattice);
    p2_lattice_join(lattice);
}
