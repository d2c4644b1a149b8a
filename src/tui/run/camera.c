#include "camera.h"

static const double zoom_step = 1.4142135623730951;

/* Of the view's width and height. Within it the followed body roams and the picture stays put. */
static const double dead_zone_fraction = 0.12;

enum { FARTHEST_ZOOM = -16, NEAREST_ZOOM = 48 };

phys2d_view view_of(const phys2d_canvas *canvas)
{
    phys2d_view view = PHYS2D_INIT(phys2d_view);
    (void)phys2d_view_get(canvas, &view);
    return view;
}

phys2d_vec extent_of(const phys2d_canvas *canvas)
{
    phys2d_vec middle = phys2d_view_to_canvas(canvas, view_of(canvas).centre);
    return vec(round(2 * middle.x), round(2 * middle.y));
}

bool is_in_view(const phys2d_canvas *canvas, phys2d_vec point)
{
    phys2d_vec place = phys2d_view_to_canvas(canvas, point), extent = extent_of(canvas);
    return place.x >= 0 && place.x < extent.x && place.y >= 0 && place.y < extent.y;
}

static double beyond(double distance, double allowed)
{
    return distance - clamp(distance, -allowed, allowed);
}

void camera_aim(struct camera *camera, phys2d_canvas *canvas, const phys2d_world *world,
                phys2d_id followed)
{
    phys2d_view_fit(canvas, world);
    phys2d_view view = view_of(canvas);
    view.scale /= pow(zoom_step, camera->zoom);
    if (camera->follows && body_of(world, followed).name) {
        phys2d_vec room = times(extent_of(canvas), dead_zone_fraction * view.scale);
        phys2d_vec away =
            minus(motion_of(world, followed).position, plus(view.centre, camera->offset));
        camera->offset =
            plus(camera->offset, vec(beyond(away.x, room.x), beyond(away.y, 2 * room.y)));
    }
    view.centre = plus(view.centre, camera->offset);
    (void)phys2d_view_set(canvas, &view);
}

void camera_zoom(struct camera *camera, const phys2d_canvas *canvas, int steps, phys2d_vec about)
{
    int zoom = max_int(FARTHEST_ZOOM, min_int(camera->zoom + steps, NEAREST_ZOOM));
    double factor = pow(zoom_step, zoom - camera->zoom);
    phys2d_vec approach = times(minus(about, view_of(canvas).centre), 1 - 1 / factor);
    camera->offset = zoom == 0 ? vec(0, 0) : plus(camera->offset, approach);
    camera->zoom = zoom;
}

void camera_pan(struct camera *camera, const phys2d_canvas *canvas, phys2d_vec cells)
{
    camera->offset = plus(camera->offset, times(vec(cells.x, -2 * cells.y), view_of(canvas).scale));
    camera->follows = false;
}
