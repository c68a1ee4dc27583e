/* Places, shapes and drapes, as a program uses them. */
#include "farfell/io.h"
#include "support/files.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SAVE_TEXT(path, text) save_file(path, text, strlen(text))

enum { SIDE = 64, CALLS = 16 };

typedef struct scene {
    ffl_context *context;
    ffl_place *place;
    double points[CALLS][2];
    ffl_status statuses[CALLS];
} scene;

/* Its 0,0 is where UTM zone 31 has its own: on the equator at 3 degrees east, 500,000 m east. */
static scene open_scene(void)
{
    static const char recipe_text[] =
        "farfell: 1\nheight: 5\nplace: {origin: [3, 0], crs: 'EPSG:32631'}\n";
    scene s = {0};
    ffl_recipe *recipe;
    ffl_error error;
    assert_int_equal(ffl_context_create(NULL, &s.context, NULL), FFL_OK);
    assert_int_equal(ffl_recipe_parse(s.context, recipe_text, strlen(recipe_text), NULL, &recipe, NULL),
                     FFL_OK);
    ffl_status status = ffl_place_create(recipe, &s.place, &error);
    ffl_recipe_destroy(recipe);
    if (status != FFL_OK && strstr(error.message, "GDAL module")) {
        ffl_context_destroy(s.context);
        skip();
    }
    assert_int_equal(status, FFL_OK);
    return s;
}

static void close_scene(scene *s)
{
    ffl_place_destroy(s->place);
    ffl_context_destroy(s->context);
}

static void convert_one(void *user, size_t i)
{
    scene *s = user;
    s->points[i][0] = 0;
    s->points[i][1] = -1000.0 * (double)i;
    s->statuses[i] = ffl_place_to_map(s->place, NULL, s->points[i], 1, NULL);
}

static void many_threads_convert_at_once(void **state)
{
    (void)state;
    const double metres_per_degree = 110574.276 * 0.9996; /* of a meridian at the equator, on UTM */
    scene s = open_scene();
    ffl_context_run(s.context, CALLS, convert_one, &s);
    for (int i = 0; i < CALLS; i++) {
        assert_int_equal(s.statuses[i], FFL_OK);
        assert_true(fabs(s.points[i][0] - 3) < 1e-9);
        assert_true(fabs(s.points[i][1] * metres_per_degree - 1000.0 * i) < 0.01);
    }
    double points[] = {500100, 40, NAN, 0};
    assert_int_equal(ffl_place_from_map(s.place, "EPSG:32631", points, 2, NULL), FFL_OK);
    assert_true(fabs(points[0] - 100) < 1e-6 && fabs(points[1] + 40) < 1e-6 && isnan(points[3]));
    assert_int_equal(ffl_place_from_map(s.place, "no such system", points, 1, NULL),
                     FFL_ERROR_ARGUMENT);
    close_scene(&s);
}

static void a_shape_keeps_its_parts_and_its_own_system(void **state)
{
    (void)state;
    scene s = open_scene();
    ffl_shape *shape;
    SAVE_TEXT("a.json", "{\"type\": \"FeatureCollection\", \"crs\": {\"type\": \"name\", "
                        "\"properties\": {\"name\": \"EPSG:32631\"}},"
                        "\"features\": [{\"type\": \"Feature\", \"geometry\": {\"type\": \"Polygon\", "
                        "\"coordinates\": ["
                        "[[500000, 0], [500090, 0], [500000, 90], [500000, 0]], [[500005, 5], [500020, "
                        "5], [500005, 20], [500005, 5]]]}}]}");
    assert_int_equal(ffl_shape_read(s.place, "a.json", &shape, NULL), FFL_OK);
    assert_int_equal(shape->part_count, 2);
    assert_true(shape->parts[0].kind == FFL_PART_RING && shape->parts[1].kind == FFL_PART_HOLE);
    assert_int_equal(shape->parts[1].count, 3);
    assert_true(fabs(shape->parts[1].points[2] - 20) < 1e-6 && fabs(shape->area.north + 90) < 1e-6);
    ffl_shape_destroy(shape);
    SAVE_TEXT("a.kml", "<kml "
                       "xmlns=\"http://www.opengis.net/kml/"
                       "2.2\"><Document><Placemark><LineString><coordinates>3,0 3,0.01"
                       "</coordinates></LineString></Placemark></Document></kml>");
    assert_int_equal(ffl_shape_read(s.place, "a.kml", &shape, NULL), FFL_OK);
    assert_true(shape->parts[0].kind == FFL_PART_LINE && fabs(shape->area.north + 1105.3) < 0.1);
    ffl_shape_destroy(shape);
    SAVE_TEXT("short.gpx", "<gpx version=\"1.1\"><trk><trkseg><trkpt lat=\"0\" lon=\"3\"/><trkpt "
                           "lat=\"0.1\" lon=\"3\"/><trk");
    assert_int_equal(ffl_shape_read(s.place, "short.gpx", &shape, NULL), FFL_ERROR_FORMAT);
    close_scene(&s);
}

/* Red rises by 4 a pixel eastward, and green southward. */
static void save_ramps(const scene *s)
{
    static uint8_t pixels[SIDE][SIDE][4];
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            memcpy(pixels[j][i], (uint8_t[]){(uint8_t)(4 * i), (uint8_t)(4 * j), 9, 255}, 4);
    assert_int_equal(ffl_write_picture(s->context, "a.png", (uint8_t *)pixels, SIDE, SIDE, NULL),
                     FFL_OK);
}

static void assert_colour(ffl_drape *drape, ffl_area area, int red, int green, int alpha)
{
    uint8_t pixel[4];
    assert_int_equal(ffl_drape_sample(drape, &area, 1, 1, pixel, NULL), FFL_OK);
    assert_true(abs(pixel[0] - red) <= 1 && abs(pixel[1] - green) <= 1);
    assert_int_equal(pixel[3], alpha);
}

static void a_picture_lies_by_its_world_file_or_is_stretched(void **state)
{
    (void)state;
    scene s = open_scene();
    const ffl_area ground = {0, 0, 640, 640};
    ffl_drape *drape;
    save_ramps(&s);
    assert_int_equal(ffl_drape_open(s.place, "a.png", &ground, &drape, NULL), FFL_OK);
    assert_colour(drape, (ffl_area){100, 200, 110, 210}, 40, 80, 255);
    assert_colour(drape, (ffl_area){160, 320, 240, 400}, 78, 142, 255);
    ffl_drape_close(drape);
    SAVE_TEXT("a.pgw", "2\n0\n0\n-2\n500101\n-201\n");
    assert_int_equal(ffl_drape_open(s.place, "a.png", &ground, &drape, NULL), FFL_OK);
    assert_true(fabs(ffl_drape_get_spacing(drape) - 2) < 1e-6);
    assert_colour(drape, (ffl_area){110, 220, 112, 222}, 20, 40, 255);
    assert_colour(drape, (ffl_area){0, 0, 2, 2}, 0, 0, 0);
    assert_non_null(strstr(ffl_drape_input_at(drape, 1), "a.pgw"));
    ffl_drape_close(drape);
    assert_int_equal(ffl_drape_open(s.place, "a.png", &(ffl_area){1000, 0, 2000, 640}, &drape, NULL),
                     FFL_ERROR_ARGUMENT);
    close_scene(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_threads_convert_at_once),
        cmocka_unit_test(a_shape_keeps_its_parts_and_its_own_system),
        cmocka_unit_test(a_picture_lies_by_its_world_file_or_is_stretched)};
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
