#include "glyphs.h"

#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FIRST_VTE_WITH_SEXTANTS = 6000 }; /* 0.60 */

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

static bool locale_is_utf8(void)
{
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

static bool environment_names_utf8(void)
{
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (size_t i = 0; i < COUNT(variables); i++) {
        const char *name = variable(variables[i]);
        if (*name)
            return strstr(name, "UTF") || strstr(name, "utf");
    }
    return false;
}

/* Only LC_CTYPE is set: one bad variable would fail LC_ALL, and numbers must keep their point.
 * ssh often passes on the name of a locale that this host lacks. */
bool glyphs_set_locale(bool insist)
{
    (void)setlocale(LC_CTYPE, "");
    if (!locale_is_utf8() && (insist || environment_names_utf8()) &&
        !setlocale(LC_CTYPE, "C.UTF-8"))
        (void)setlocale(LC_CTYPE, "en_US.UTF-8");
    return locale_is_utf8();
}

bool is_linux_console(void)
{
    return strncmp(variable("TERM"), "linux", 5) == 0;
}

/* These draw sextants by themselves, whatever the font. */
static bool draws_sextants(const char *name)
{
    static const char *const known[] = {"kitty", "foot", "vte", "wezterm", "ghostty", "alacritty"};
    for (size_t i = 0; i < COUNT(known); i++)
        for (const char *at = name; *at; at++)
            if (strncasecmp(at, known[i], strlen(known[i])) == 0)
                return true;
    return false;
}

/* A reported name outweighs the environment, which a multiplexer may have inherited from another
 * terminal. macOS Terminal, which is said to lack quadrants, reports none. */
phys2d_glyphs glyphs_finest(const char *name, int colors)
{
    if (is_linux_console())
        return PHYS2D_BLOCKS;
    if (colors < 256)
        return PHYS2D_BRAILLE;
    if (*name)
        return draws_sextants(name) ? PHYS2D_SEXTANTS : PHYS2D_QUADRANTS;
    bool is_new_vte = strtol(variable("VTE_VERSION"), NULL, 10) >= FIRST_VTE_WITH_SEXTANTS &&
                      !*variable("TMUX") && !*variable("STY");
    return is_new_vte || draws_sextants(variable("TERM")) ? PHYS2D_SEXTANTS : PHYS2D_HALVES;
}
