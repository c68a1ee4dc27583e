/* The train's shapes. X is forward, Y is up from the rails and Z is to the right, in metres. */
#ifndef VIEWER_RENDER_STOCK_MODELS_H
#define VIEWER_RENDER_STOCK_MODELS_H

#include <stddef.h>

/* What the shapes are drawn to fit; also in shaders/livery.glsl. */
#define VEHICLE_LENGTH 22.0
#define BOGIE_SPACING 15.0
#define WHEELBASE 2.5f
#define HEADLIGHT_HEIGHT 1.7f
#define WHEEL_RADIUS 0.46f

extern const double DRIVER_EYE[3];
extern const float LEVER_PIVOTS[2][3]; /* throttle and brake */

typedef enum stock_model {
    STOCK_LOCOMOTIVE,
    STOCK_CARRIAGE,
    STOCK_BOGIE,
    STOCK_AXLE, /* about its middle */
    STOCK_CAB,
    STOCK_LEVER, /* about its pivot */
    STOCK_MODELS
} stock_model;

/* As in shaders/stock.glsl, which paints each in its own way. */
typedef enum stock_part {
    PART_LOCOMOTIVE,
    PART_CARRIAGE,
    PART_FRAME,
    PART_STEEL,
    PART_WHEEL,
    PART_RUBBER,
    PART_ROOF_GEAR,
    PART_SPRING,
    PART_DESK,
    PART_PANEL,
    PART_KNOB
} stock_part;

typedef struct stock_vertex {
    float position[3], normal[3], part;
} stock_vertex;

/* Writes a list of triangles, unless `vertices` is NULL, and returns how many vertices it has. */
size_t stock_model_build(stock_model model, stock_vertex *vertices);

#endif
