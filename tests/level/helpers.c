#include "helpers.h"

void note_error(void *errors, const phys2d_error *error)
{
    const char **text = errors;
    *text = text_of("%s%zu:%zu: %s\n", *text, error->line, error->column, error->message);
}

const char *errors_in(phys2d_text text)
{
    const char *errors = "";
    phys2d_level *level = NULL;
    phys2d_status status = phys2d_level_read(text, &level, note_error, &errors);
    CHECK_EQUAL(status, *errors ? PHYS2D_ERR_LEVEL : PHYS2D_OK);
    phys2d_level_destroy(level);
    return errors;
}

const char *kept(phys2d_text text)
{
    const char *copy = text_of("%s", text.bytes);
    CHECK_EQUAL(strlen(copy), text.size);
    phys2d_text_free(&text);
    return copy;
}

const char *saved(const phys2d_level *level)
{
    const char *errors = "";
    phys2d_text text = {0};
    phys2d_status status = phys2d_level_write(level, &text, note_error, &errors);
    CHECK_TEXT(errors, "");
    CHECK_OK(status);
    return kept(text);
}

phys2d_body body_named(const phys2d_level *level, const char *name)
{
    phys2d_body body = PHYS2D_INIT(phys2d_body);
    CHECK_OK(phys2d_body_get(phys2d_level_world(level), scene_id(level, name), &body));
    return body;
}

bool has_body(const phys2d_level *level, const char *name)
{
    return phys2d_body_find(phys2d_level_world(level), name).bits != 0;
}

const char *selected_name(const phys2d_level *level)
{
    phys2d_body body = PHYS2D_INIT(phys2d_body);
    phys2d_id id = phys2d_level_selected(level);
    return phys2d_body_get(phys2d_level_world(level), id, &body) == PHYS2D_OK ? body.name : "";
}

const char *act(phys2d_level *level, const char *action)
{
    const char *errors = "";
    phys2d_status status = phys2d_level_act(level, action, NULL, note_error, &errors);
    CHECK_EQUAL(status, *errors ? PHYS2D_ERR_LEVEL : PHYS2D_OK);
    return errors;
}

double measured(const phys2d_level *level, const char *subject, const char *quantity)
{
    phys2d_sample sample = PHYS2D_INIT(phys2d_sample);
    CHECK_OK(phys2d_level_measure(level, subject, quantity, &sample, NULL, 0));
    CHECK(sample.count > 0);
    return sample.value;
}
