/* Which part of the world is in view. It is kept relative to the fitted view, so that it outlasts
 * a resize. A zeroed camera shows the whole world. */
#ifndef TUI_CAMERA_H
#define TUI_CAMERA_H

#include "tui/basics.h"

struct camera {
    int zoom;          /* steps in from the fitted view */
    phys2d_vec offset; /* m, of the view's centre from the fitted one */
    bool follows;
    double width;        /* m across the view before any zoom; 0 fits the world */
    phys2d_camera asked; /* by the level's `view` */
};

/* Does as a level's `view` says, if that is not what was asked for before. */
void camera_obey(struct camera *camera, const phys2d_level *level);

/* Sets the canvas's view. A camera that follows first moves, if it must, to keep a body in the
 * middle of the view. */
void camera_aim(struct camera *camera, phys2d_canvas *canvas, const phys2d_world *world,
                phys2d_id followed);

/* These take a canvas that was aimed. The point `about` keeps its place. */
void camera_zoom(struct camera *camera, const phys2d_canvas *canvas, int steps, phys2d_vec about);
void camera_pan(struct camera *camera, const phys2d_canvas *canvas, phys2d_vec cells);

/* Metres across one column, and the point in the middle. */
phys2d_view view_of(const phys2d_canvas *canvas);

/* The canvas's columns and rows. */
phys2d_vec extent_of(const phys2d_canvas *canvas);

bool is_in_view(const phys2d_canvas *canvas, phys2d_vec point);

#endif
