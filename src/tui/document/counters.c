#include "counters.h"

#include <strings.h>

static bool find_value(const phys2d_level *level, const char *name, char digits[PHYS2D_NUMBER_SIZE])
{
    phys2d_named_counter counter = PHYS2D_INIT(phys2d_named_counter);
    for (size_t i = 0; phys2d_level_counter(level, i, &counter) == PHYS2D_OK; i++)
        if (strcasecmp(counter.name, name) == 0)
            return phys2d_number_write(counter.value, digits) > 0;
    return false;
}

bool carry_counters(const struct document *document, const phys2d_level *earlier,
                    phys2d_level **level, phys2d_text *text)
{
    phys2d_named_counter counter = PHYS2D_INIT(phys2d_named_counter);
    char digits[PHYS2D_NUMBER_SIZE];
    for (size_t i = 0; phys2d_level_counter(document->level, i, &counter) == PHYS2D_OK; i++) {
        if (!find_value(earlier, counter.name, digits))
            continue;
        phys2d_text amended = {0};
        phys2d_status status = phys2d_text_amend(text->bytes ? *text : document_text(document),
                                                 counter.line, digits, &amended);
        phys2d_text_free(text);
        *text = amended;
        if (status != PHYS2D_OK)
            return false;
    }
    return !text->bytes || phys2d_level_read(*text, level, NULL, NULL) == PHYS2D_OK;
}
