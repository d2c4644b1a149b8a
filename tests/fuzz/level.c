/* The libFuzzer target: read, step, write, and read again. Besides what the sanitizers find, it
 * stops at any message that is unsafe to show, and at any loss between writing and reading. */
#include <phys2d/phys2d.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A few bytes can ask for a million bodies. That is legal, but would leave time for little else. */
enum { MAX_BODIES_STEPPED = 100, MAX_BODIES_WRITTEN = 500, TICKS = 4 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void insist(bool holds, const char *what)
{
    if (holds)
        return;
    (void)fprintf(stderr, "broken: %s\n", what);
    abort();
}

static void check_is_showable(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        insist(*at >= ' ' && *at != 0x7f && (*at != 0xc2 || at[1] >= 0xa0), "text is safe to show");
}

static void check_error(void *context, const phys2d_error *error)
{
    size_t *count = context;
    insist(++*count <= PHYS2D_MAX_ERRORS && error->message[0], "errors are few and have words");
    check_is_showable(error->message);
}

static phys2d_level *read_level(phys2d_text text)
{
    size_t errors = 0;
    phys2d_level *level = NULL;
    phys2d_status status = phys2d_level_read(text, &level, check_error, &errors);
    insist(status == (errors ? PHYS2D_ERR_LEVEL : PHYS2D_OK), "a refusal has a reason");
    return level;
}

static size_t count_bodies(const phys2d_level *level)
{
    return phys2d_body_count(phys2d_level_world(level));
}

static void check_is_finite(const phys2d_world *world)
{
    for (phys2d_id id = {0}; (id = phys2d_body_next(world, id)).bits;) {
        phys2d_motion motion = PHYS2D_INIT(phys2d_motion);
        insist(phys2d_body_motion(world, id, &motion) == PHYS2D_OK &&
                   isfinite(motion.position.x + motion.position.y + motion.velocity.x +
                            motion.velocity.y + motion.angle + motion.spin),
               "every body stays finite");
    }
}

static void check_round_trip(const phys2d_level *level, bool must_save)
{
    size_t errors = 0;
    phys2d_text text = {0}, again = {0};
    if (phys2d_level_write(level, &text, check_error, &errors) != PHYS2D_OK) {
        insist(errors > 0 && !must_save, "only a state past a limit goes unsaved");
        return;
    }
    phys2d_level *reopened = read_level(text);
    insist(reopened && phys2d_level_write(reopened, &again, NULL, NULL) == PHYS2D_OK,
           "what is saved can be read and saved");
    insist(strcmp(text.bytes, again.bytes) == 0, "saving a saved level changes nothing");
    insist(phys2d_world_hash(phys2d_level_world(level)) ==
               phys2d_world_hash(phys2d_level_world(reopened)),
           "saving loses no bit");
    phys2d_level_destroy(reopened);
    phys2d_text_free(&text);
    phys2d_text_free(&again);
}

static void check_game(const phys2d_level *level)
{
    phys2d_message message = PHYS2D_INIT(phys2d_message);
    phys2d_outcome outcome = PHYS2D_INIT(phys2d_outcome);
    insist(phys2d_level_message(level, &message) == PHYS2D_OK &&
               phys2d_level_outcome(level, &outcome) == PHYS2D_OK,
           "a level has a message and an outcome");
    check_is_showable(message.text);
    check_is_showable(outcome.text);
    check_is_showable(phys2d_level_next(level));
    insist(!strchr(phys2d_level_next(level), '/'), "the next level is no path");
    phys2d_label label = PHYS2D_INIT(phys2d_label);
    for (size_t i = 0; phys2d_level_label(level, i, &label) == PHYS2D_OK; i++)
        check_is_showable(label.text);
    phys2d_plot plot = PHYS2D_INIT(phys2d_plot);
    phys2d_sample sample = PHYS2D_INIT(phys2d_sample);
    for (size_t i = 0; phys2d_level_plot(level, i, &plot) == PHYS2D_OK; i++)
        insist(phys2d_level_measure(level, plot.subject, plot.quantity, &sample, NULL, 0) ==
                       PHYS2D_OK &&
                   isfinite(sample.value),
               "every plot can be measured");
}

static void exercise(phys2d_level *level)
{
    check_is_showable(phys2d_level_title(level));
    check_is_showable(phys2d_level_about(level));
    if (count_bodies(level) > MAX_BODIES_WRITTEN)
        return;
    check_round_trip(level, true);
    for (int tick = 0; tick < TICKS && count_bodies(level) <= MAX_BODIES_STEPPED; tick++)
        insist(phys2d_level_step(level) == PHYS2D_OK, "a step succeeds");
    check_is_finite(phys2d_level_world(level));
    check_game(level);
    if (count_bodies(level) <= MAX_BODIES_WRITTEN)
        check_round_trip(level, false);
}

/* The last line doubles as words that someone types, as an amendment and as an action. */
static void type_last_line(phys2d_text text, phys2d_level *level)
{
    char words[80] = "";
    size_t size = 0, errors = 0;
    while (size < text.size && size + 1 < sizeof words && text.bytes[text.size - size - 1] != '\n')
        size++;
    if (size > 0)
        memcpy(words, text.bytes + text.size - size, size);

    phys2d_text edited = {0};
    (void)phys2d_text_amend(text, 1 + text.size % 4, words, &edited);
    phys2d_text_free(&edited);
    (void)phys2d_text_replace(text, text.size % 4, words, &edited);
    phys2d_text_free(&edited);
    if (level)
        (void)phys2d_level_act(level, words + strspn(words, "at 0123456789.#"), NULL, check_error,
                               &errors);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    phys2d_text text = {(const char *)data, size};
    phys2d_level *level = read_level(text);
    if (level)
        exercise(level);
    type_last_line(text, level);
    phys2d_level_destroy(level);
    return 0;
}
