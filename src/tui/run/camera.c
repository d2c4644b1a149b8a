#include "camera.h"

static const double zoom_step = 1.4142135623730951;

/* Of the view's width and height. Within it the followed body roams and the picture stays put. In a
 * level's own view it is smaller, since a player must see what lies ahead. */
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

void camera_obey(struct camera *camera, const phys2d_level *level)
{
    phys2d_camera asked = PHYS2D_INIT(phys2d_camera);
    (void)phys2d_level_camera(level, &asked);
    if (asked.follow != camera->asked.follow || asked.width != camera->asked.width)
        *camera = (struct camera){.follows = asked.follow, .width = asked.width, .asked = asked};
}

/* The nearest offset that shows no more beyond the world than it must, and still shows a point. */
static double within_world(double offset, double point, double half_view, double half_world)
{
    double slack = fmax(0, half_world - half_view);
    return fabs(point) > half_world ? offset : clamp(offset, -slack, slack);
}

static void follow(struct camera *camera, phys2d_vec half_view, phys2d_vec half_world,
                   phys2d_vec point)
{
    double fraction = camera->width > 0 ? dead_zone_fraction / 4 : dead_zone_fraction;
    phys2d_vec room = times(half_view, 2 * fraction), away = minus(point, camera->offset);
    camera->offset = plus(camera->offset, vec(beyond(away.x, room.x), beyond(away.y, room.y)));
    if (camera->width > 0)
        camera->offset = vec(within_world(camera->offset.x, point.x, half_view.x, half_world.x),
                             within_world(camera->offset.y, point.y, half_view.y, half_world.y));
}

void camera_aim(struct camera *camera, phys2d_canvas *canvas, const phys2d_world *world,
                phys2d_id followed)
{
    phys2d_view_fit(canvas, world);
    phys2d_view view = view_of(canvas);
    phys2d_vec extent = extent_of(canvas);
    if (camera->width > 0)
        view.scale = camera->width / extent.x;
    view.scale /= pow(zoom_step, camera->zoom);
    if (camera->follows && body_of(world, followed).name)
        follow(camera, times(vec(extent.x / 2, extent.y), view.scale),
               times(settings_of(world).size, 0.5),
               minus(motion_of(world, followed).position, view.centre));
    view.centre = plus(view.centre, camera->offset);
    (void)phys2d_view_set(canvas, &view);
}

void camera_zoom(struct camera *camera, const phys2d_canvas *canvas, int steps, phys2d_vec about)
{
    int zoom = max_int(FARTHEST_ZOOM, min_int(camera->zoom + steps, NEAREST_ZOOM));
    double factor = pow(zoom_step, zoom - camera->zoom);
    phys2d_vec approach = times(minus(about, view_of(canvas).centre), 1 - 1 / factor);
    camera->offset = zoom == 0 && camera->width == 0 ? vec(0, 0) : plus(camera->offset, approach);
    camera->zoom = zoom;
}

void camera_pan(struct camera *camera, const phys2d_canvas *canvas, phys2d_vec cells)
{
    camera->offset = plus(camera->offset, times(vec(cells.x, -2 * cells.y), view_of(canvas).scale));
    camera->follows = false;
}
