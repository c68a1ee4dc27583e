// The train. CASTER draws only depth.
#include "frame"

// stock_part in render/stock_models.h, and role in render/stock.c.
const int LOCOMOTIVE = 0, CARRIAGE = 1, FRAME = 2, STEEL = 3, WHEEL = 4, RUBBER = 5, ROOF_GEAR = 6,
          SPRING = 7, DESK = 8, PANEL = 9, KNOB = 10;
const int TRAILING = 0, LEADING = 1, AROUND_CAMERA = 2;
uniform int role;
uniform mat4 placement;

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normal_and_part;
out vec3 m, model_normal; // on the model
flat out int part;

void main()
{
    m = position;
    model_normal = normal_and_part.xyz;
    part = int(normal_and_part.w);
    gl_Position = in_clip_space((placement * vec4(position, 1.0)).xyz);
}

#else
in vec3 m, model_normal;
flat in int part;
uniform vec2 enclosure; // at the back and the front

struct paint {
    vec3 colour;
    float gloss, glow;
};

#include "shapes"
#include "livery"

bool is_cut_away()
{
    return part <= CARRIAGE &&
           (wheel_arch(m) < 0.0 || (role == AROUND_CAMERA && cab_glass(m) < 0.0));
}

#ifdef CASTER
void main()
{
    if (is_cut_away())
        discard;
}

#else
#include "surface"
#include "finish"
#include "cab"

// A bright tyre, and holes in the disc that show it turning.
paint wheel()
{
    float radius = length(m.xy), turn = atan(m.y, m.x) * 3.0 / PI;
    paint p = paint(radius > 0.395 ? vec3(0.4) : vec3(0.13, 0.115, 0.1), 0.4, 0.0);
    coat(p, JET, 0.0, fill(length(vec2((fract(turn) - 0.5) * 0.28, radius - 0.27)) - 0.06));
    return p;
}

paint plain_part()
{
    const vec4 COLOURS[11] = vec4[](vec4(0.0), vec4(0.0), vec4(0.045, 0.043, 0.042, 0.2),
                                    vec4(0.4, 0.4, 0.42, 0.5), vec4(0.0), vec4(0.022, 0.023, 0.026, 0.0),
                                    vec4(0.25, 0.26, 0.27, 0.3), vec4(0.6, 0.36, 0.03, 0.4),
                                    vec4(0.15, 0.135, 0.11, 0.15), vec4(0.0), vec4(0.3, 0.015, 0.015, 0.5));
    return paint(COLOURS[part].rgb, COLOURS[part].a, 0.0);
}

void main()
{
    if (is_cut_away())
        discard;
    vec3 p = (placement * vec4(m, 1.0)).xyz, ray = normalize(p) * mat3(placement);
    vec3 n = normalize(model_normal);
    pen = length(p) * pixel_angle * inversesqrt(max(abs(dot(n, ray)), 0.05));
    bool inner_side = part <= CARRIAGE && !gl_FrontFacing;
    bool in_cab = role == AROUND_CAMERA && (inner_side || part > CARRIAGE);
    float enclosed = mix(enclosure.x, enclosure.y, saturate(m.x / 22.0 + 0.5));
    n = dot(n, ray) > 0.0 && (inner_side || in_cab) ? -n : n;

    paint surface = paint(JET, 0.0, 0.0); // WebGL has no ?: for structs
    if (inner_side && in_cab)
        surface = cab_wall(m);
    else if (part == LOCOMOTIVE && !inner_side)
        surface = locomotive(m, role != TRAILING);
    else if (part == CARRIAGE && !inner_side)
        surface = carriage(m, ray, enclosed);
    else if (part == WHEEL)
        surface = wheel();
    else if (part == PANEL)
        surface = instruments(m);
    else if (!inner_side)
        surface = plain_part();
    // Dust from the track dulls the lower body.
    float dust = part <= CARRIAGE ? 1.0 - smoothstep(0.3, 1.5, m.y) : 0.0;
    coat(surface, vec3(0.09, 0.075, 0.055), 0.1, dust * 0.35);
    // Without fine shadow maps, the cab's roof has to be allowed for.
    enclosed = in_cab && EFFECTS == 0 ? max(enclosed, 0.5) : enclosed;
    surface.glow = max(surface.glow, in_cab ? 0.15 : 0.0); // the cab's own light
    finish f = finish(in_cab ? 0.0 : surface.gloss, surface.glow, enclosed, false, true);
    write_surface(surface.colour, in_cab ? 0.6 : 1.0, mat3(placement) * n, 0.0, packed_finish(f));
}
#endif
#endif
