// What every program knows. Positions are metres from the camera, so they stay small anywhere.

// Mirrors frame_uniforms in render/uniforms.h.
layout(std140) uniform Frame {
    mat4 to_screen;
    mat4 to_last_screen;
    mat4 to_shadow[4];
    vec4 shadow_texel_metres;
    vec3 ray_right;     float eye_height;
    vec3 ray_up;        float pixel_angle;
    vec3 ray_forward;   float seconds;
    vec3 to_sun;        float exposure;
    vec3 sun_light;     float haze;
    vec3 sky_above;     float cloud_cover;
    vec3 sky_sunward;   float reach;
    vec3 sky_away;      float sea_level;
    // The camera's place within 1024 m and within 131072 m; every texture's period divides one of them.
    vec2 near_anchor;   vec2 far_anchor;
    vec2 screen_size;   float noise_phase;      float open_sea;
    float tree_metres;  float tree_mesh_metres; float grass_metres;  float lod_bias;
    mat4 to_last_screen_aboard; // for what moves with the train
    vec3 headlight;
    vec3 headlight_aim;         // zero with no train
    vec4 lamps[20];             // the nearest in tunnels, each with its strength
};

// Mirrors pass_uniforms.
layout(std140) uniform Pass {
    mat4 to_clip;
    vec3 to_light;      float casting; // 1 while a shadow map is drawn
};

// Casters nearer the sun than a shadow map's depth reaches still cast.
vec4 in_clip_space(vec3 p)
{
    vec4 at = to_clip * vec4(p, 1.0);
    return vec4(at.xy, casting > 0.0 ? max(at.z, -0.9999) : at.z, at.w);
}

const float PI = 3.14159265;

// Layers of `patterns`, in the order of render/patterns.c. The first eight are the splat's materials.
// Most hold a slope in x and y, a height in z and a brightness in w, each about 0.5 on average.
const float GRASS = 0.0, FOREST = 1.0, SCRUB = 2.0, SOIL = 3.0, SAND = 4.0, SCREE = 5.0, ROCK = 6.0;
const float SNOW = 7.0, CANOPY = 8.0, WAVES = 9.0, LEAVES = 10.0, NEEDLES = 11.0, FROND = 12.0;
const float NOISE = 13.0; // four unrelated fractal noises
uniform sampler2DArray patterns;

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float luminance(vec3 colour) { return dot(colour, vec3(0.2126, 0.7152, 0.0722)); }
vec3 from_srgb(vec3 c) { return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c)); }
vec3 to_srgb(vec3 c) { return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055,
                                  step(0.0031308, c)); }
float dusk() { return 1.0 - smoothstep(0.0, 0.12, to_sun.y); }
vec2 slope_of(vec4 pattern) { return (pattern.xy - 0.5) * 4.0; }

// Turns by 27 degrees and shrinks by 2.2, yet keeps a texture's period.
vec2 skewed(vec2 p) { return vec2(2.0 * p.x + p.y, 2.0 * p.y - p.x); }
vec2 unskewed(vec2 slope) { return vec2(2.0 * slope.x - slope.y, 2.0 * slope.y + slope.x) * 0.447; }

vec4 random4(uvec3 key)
{
    uint h = key.x * 0x9E3779B1u + key.y * 0x85EBCA77u + key.z * 0xC2B2AE3Du;
    h = (h ^ (h >> 15)) * 0x2C1B3C6Du;
    h ^= h >> 13;
    uvec4 v = h * uvec4(0x297A2D39u, 0x7FEB352Du, 0x846CA68Bu, 0x45D9F3B1u);
    v = (v ^ (v >> 15)) * 0x2C1B3C6Du;
    return vec4(v >> 8) / 16777216.0;
}

// Interleaved gradient noise (Jimenez 2014), moved on each frame so that frames average it away.
float dither(vec2 pixel)
{
    return fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))) + noise_phase);
}

// The ray through a place on the screen, one metre long along the camera's axis.
vec3 ray_at(vec2 uv)
{
    return ray_forward + ray_right * (2.0 * uv.x - 1.0) + ray_up * (2.0 * uv.y - 1.0);
}
