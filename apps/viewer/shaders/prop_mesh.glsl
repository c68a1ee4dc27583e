// A tree or rock as a mesh. BAKE draws it into one of its pictures, and CASTER draws only depth.
#include "props"

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 model_normal;
layout(location = 2) in vec4 model_paint; // uv, pattern, openness
out vec3 normal;
out vec4 paint;
out float over_water;
flat out vec3 colour;
uniform int baked_view;

void main()
{
    paint = model_paint;
    over_water = 1.0;
#ifdef BAKE
    float elevation = float(baked_view % VIEWS) * VIEW_STEP, c = cos(elevation), s = sin(elevation);
    mat3 to_view = mat3(1.0, 0.0, 0.0, 0.0, c, s, 0.0, -s, c);
    vec3 frame = picture_frame(baked_view / VIEWS / MODELS_PER_KIND, elevation);
    normal = to_view * model_normal;
    colour = vec3(1.0);
    gl_Position = vec4(to_view * (position - vec3(0.0, frame.x, 0.0)) / vec3(frame.yz, -2.0), 1.0);
#else
    mat2 turn = mat2(cos(variety.y), sin(variety.y), -sin(variety.y), cos(variety.y));
    vec3 foot = placement.xyz - vec3(0.0, eye_height, 0.0), p = position * placement.w;
    float sway = sin(seconds * PI * 0.375 + variety.y * 3.0 + position.x * 4.0) * step(LEAVES, paint.z);
    p.xz = turn * p.xz * girth() + sway * position.y * 0.06;
    over_water = variety.w > 0.0 ? p.y - variety.w : 1.0;
    normal = model_normal;
    normal.xz = turn * normal.xz;
    colour = prop_colour(foot);
    gl_Position = in_clip_space(foot + p);
#endif
}

#else
in vec3 normal;
in vec4 paint;
in float over_water;
flat in vec3 colour;
#ifdef BAKE
layout(location = 0) out vec4 out_shading;
layout(location = 1) out vec4 out_normal;
#endif

void main()
{
    float layer = round(paint.z);
    vec4 pattern = texture(patterns, vec3(paint.xy, layer), lod_bias);
    // Water is drawn where its bed shows, so a stone must not hide the bed with its sunken part.
    if ((layer >= LEAVES && pattern.z < 0.42) || over_water < 0.0)
        discard;
    float soaked = 1.0 - smoothstep(0.03, 0.12, over_water);
    vec3 shading = vec3(pattern.w * (1.0 - 0.5 * soaked), layer != SOIL, paint.w);
    vec3 bumped = normalize(normal) - vec3(slope_of(pattern), 0.0).xzy * 0.7;
#if defined(BAKE)
    out_shading = vec4(shading, 1.0);
    out_normal = vec4(normalize(bumped) * 0.5 + 0.5, 1.0);
#elif !defined(CASTER)
    write_prop(colour, shading, bumped, layer == ROCK);
#endif
}
#endif
