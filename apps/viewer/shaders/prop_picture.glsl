// A tree or rock as a picture that faces the eye or, for CASTER, the sun.
#include "props"

#ifdef VERTEX
uniform vec2 grove_corner;
uniform bool with_meshes;
out vec3 at;
flat out vec4 colour; // alpha is 1 for stone
flat out vec3 right, towards;

void main()
{
    int model = int(variety.x), kind = model / MODELS_PER_KIND;
    vec3 foot = placement.xyz + vec3(grove_corner.x, -eye_height, grove_corner.y);
    float span = length(foot), size = placement.w, stature = size / FULL_RANGE_SIZE;
    // One by one they sink away before the end of their range, into the ground's pattern of crowns.
    size *= saturate((1.0 - span / (tree_metres * min(stature, 1.0)) - 0.3 * variety.w) * 10.0);
    if (with_meshes && span < tree_mesh_metres * min(1.0, 0.3 + stature) * (1.0 - 0.3 * variety.z))
        size = 0.0;

    towards = casting > 0.0 ? to_light : -normalize(foot + vec3(0.0, 0.5 * placement.w, 0.0));
    float view = clamp(floor(asin(towards.y) / VIEW_STEP + 0.2 + 0.6 * variety.z), 0.0, float(VIEWS - 1));
    vec3 frame = picture_frame(kind, view * VIEW_STEP) * size;
    right = normalize(vec3(towards.z + 1e-5, 0.0, -towards.x));
    vec3 up = cross(towards, right);
    right *= variety.y < PI ? 1.0 : -1.0;

    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec3 p = foot + vec3(0.0, frame.x, 0.0) + right * frame.y * girth() * (2.0 * corner.x - 1.0) +
             up * frame.z * (2.0 * corner.y - 1.0);
    // A picture stands for the near side of a crown, and its shadow starts from the far side.
    p += towards * frame.y * (casting > 0.0 ? -0.6 : 0.35);
    gl_Position = in_clip_space(p);
    at = vec3(corner, 2.0 * (float(model * VIEWS) + view));
#ifndef CASTER
    colour = vec4(prop_colour(foot), kind == BOULDER);
#endif
}

#else
uniform sampler2DArray impostors;
in vec3 at;
flat in vec4 colour;
flat in vec3 right, towards;

void main()
{
    vec4 shading = texture(impostors, at, lod_bias);
#ifndef CASTER
    // Before the discard, since choosing a level needs the pixels beside this one.
    vec3 packed_normal = texture(impostors, at + vec3(0.0, 0.0, 1.0), lod_bias).xyz;
#endif
    if (shading.a < 0.4)
        discard;
#ifndef CASTER
    vec3 normal = packed_normal / shading.a - 0.5;
    vec3 up = normalize(vec3(0.0, 1.0, 0.0) - towards * towards.y);
    write_prop(colour.rgb, shading.rgb / shading.a, mat3(right, up, towards) * normal, colour.a > 0.5);
#endif
}
#endif
