/* The library's version, and the message for each status. */
#include <phys2d/base.h>

const char *phys2d_version(void)
{
    return PHYS2D_VERSION;
}

const char *phys2d_status_text(phys2d_status status)
{
    switch (status) {
    case PHYS2D_OK:
        return "no error";
    case PHYS2D_ERR_MEMORY:
        return "out of memory";
    case PHYS2D_ERR_RANGE:
        return "a value is out of range";
    case PHYS2D_ERR_ID:
        return "no such body";
    case PHYS2D_ERR_NAME:
        return "the name is malformed or taken";
    case PHYS2D_ERR_KIND:
        return "this kind of body cannot do that";
    case PHYS2D_ERR_LIMIT:
        return "past a limit on size";
    case PHYS2D_ERR_LEVEL:
        return "the level has errors";
    case PHYS2D_ERR_IO:
        return "a read or a write failed";
    }
    return "unknown status";
}
