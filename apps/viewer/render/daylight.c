#include "render/daylight.h"

/* As SKY_TABLE_SIZE in shaders/air.glsl; one more row holds the sun's light. */
enum { TABLE_WIDTH = 64, SKY_ROWS = 48 };

/* A day in late spring at the latitude of Corsica, in radians. */
static const double LATITUDE = 0.733, DECLINATION = 0.262;
/* The eye adapts to the light, though not fully, so that dusk is still dusk. */
static const float EXPOSURE_AT_UNIT_LIGHT = 1.3f, ADAPTATION = 0.88f;

void daylight_create(sky *d, shader_kit *kit)
{
    *d = (sky){.program = gl_program(kit, "atmosphere", ""),
               .table = gl_target(UNIT_SKY_TABLE, GL_RGBA16F, TABLE_WIDTH, SKY_ROWS + 1, GL_LINEAR),
               .hour = -1};
}

void daylight_destroy(sky *d)
{
    glDeleteProgram(d->program);
    gl_target_destroy(&d->table);
}

void daylight_sun(double hour, float to_sun[3])
{
    double angle = (hour - 12) * GLM_PI / 12, outward = cos(DECLINATION) * cos(angle);
    to_sun[0] = (float)(-cos(DECLINATION) * sin(angle));
    to_sun[1] = (float)(sin(LATITUDE) * sin(DECLINATION) + cos(LATITUDE) * outward);
    to_sun[2] = (float)(sin(LATITUDE) * outward - cos(LATITUDE) * sin(DECLINATION));
}

/* The sky's mean radiance as a surface sees it that faces up, or along the sun's azimuth. */
static void gather(vec4 table[][TABLE_WIDTH], float up, float sunward, vec3 light)
{
    float total = 0;
    glm_vec3_zero(light);
    for (int row = 0; row < SKY_ROWS; row++) {
        float root = (float)row / (SKY_ROWS - 1), elevation = root * root * GLM_PI_2f;
        for (int column = 0; column < TABLE_WIDTH; column++) {
            float azimuth = (float)column / (TABLE_WIDTH - 1) * GLM_PIf;
            float facing = up * sinf(elevation) + sunward * cosf(elevation) * cosf(azimuth);
            float weight = fmaxf(facing, 0) * cosf(elevation) * root;
            glm_vec3_muladds(table[row][column], weight, light);
            total += weight;
        }
    }
    glm_vec3_divs(light, total, light);
}

bool daylight_update(sky *d, double hour, double haze, frame_uniforms *frame, GLuint frame_buffer)
{
    if (hour == d->hour && haze == d->haze)
        return false;
    d->hour = hour;
    d->haze = haze;
    daylight_sun(hour, frame->to_sun);
    frame->haze = (float)haze;
    gl_set_uniforms(frame_buffer, frame, sizeof *frame);
    gl_fill(&d->table, d->program);

    vec4 table[SKY_ROWS + 1][TABLE_WIDTH];
    glReadPixels(0, 0, TABLE_WIDTH, SKY_ROWS + 1, GL_RGBA, GL_FLOAT, table);
    glm_vec3_copy(table[SKY_ROWS][0], frame->sun_light);
    gather(table, 1, 0, frame->sky_above);
    gather(table, 0, 1, frame->sky_sunward);
    gather(table, 0, -1, frame->sky_away);
    float light = frame->sun_light[1] * (0.3f + 0.7f * fmaxf(frame->to_sun[1], 0)) +
                  0.6f * (frame->sky_above[1] + frame->sky_sunward[0]);
    frame->exposure = EXPOSURE_AT_UNIT_LIGHT * powf(light + 0.06f, -ADAPTATION);
    return true;
}
