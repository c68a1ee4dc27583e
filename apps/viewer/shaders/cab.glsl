// The inside of the cab, and its instruments.

uniform vec4 dials; // speed and cruise in metres a second, throttle, brake
uniform vec2 route; // metres to the next station, and the grade

const vec3 AMBER = vec3(1.0, 0.55, 0.12), ICE = vec3(0.55, 0.8, 1.0), CHALK = vec3(0.9);
const float DIAL_TOP_SPEED = 320.0 / 3.6, DIAL_SWEEP = 2.3;

// Three digits about the origin, `size` from their middle to their top.
float figures(vec2 at, float value, float size, int least_digits)
{
    const int DIGITS[10] = int[](0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F);
    float along = at.x / (size * 1.7) + 1.5;
    int place = 2 - int(floor(along)), number = int(min(value + 0.5, 999.0));
    int rest = place == 2 ? number / 100 : place == 1 ? number / 10 : number;
    if (place < 0 || place > 2 || (rest == 0 && place >= least_digits))
        return 0.0;
    return fill((glyph(vec2((fract(along) - 0.5) * 1.7, at.y / size), DIGITS[rest % 10]) - 0.14) * size);
}

vec2 dial_direction(float speed)
{
    float angle = (2.0 * speed / DIAL_TOP_SPEED - 1.0) * DIAL_SWEEP;
    return vec2(sin(angle), cos(angle));
}

vec3 speedometer(vec2 at)
{
    float radius = length(at), share = atan(at.x, at.y) / DIAL_SWEEP * 0.5 + 0.5;
    float on_scale = step(abs(share - 0.5), 0.505), arc = 2.0 * DIAL_SWEEP * radius;
    float ticks = stroke((fract(share * 16.0 + 0.5) - 0.5) * arc / 16.0, 0.0008) *
                  fill(between(radius, fract(share * 4.0 + 0.1) < 0.2 ? 0.052 : 0.059, 0.066));
    vec3 light = CHALK * ticks * on_scale;
    light += mix(ICE * 0.06, ICE, step(share, dials.x / DIAL_TOP_SPEED)) * on_scale *
             stroke(radius - 0.072, 0.002);
    light += AMBER * fill(length(at - dial_direction(dials.y) * 0.072) - 0.005) * step(0.01, dials.y);
    light += AMBER * fill(line(at, dial_direction(dials.x) * 0.034, dial_direction(dials.x) * 0.062) -
                          0.0018);
    return light + CHALK * figures(at, dials.x * 3.6, 0.0115, 1);
}

vec3 bar(vec2 at, float share, vec3 colour)
{
    float cells = fill(max(box(at, vec2(0.07, 0.011), 0.0), abs(fract(at.x / 0.01) - 0.5) * 0.01 - 0.0035));
    return colour * cells * (at.x < (share - 0.5) * 0.14 ? 1.0 : 0.06);
}

vec3 route_screen(vec2 at)
{
    vec3 light = ICE * stroke(line(at, vec2(-0.07, -0.03 - route.y * 0.5), vec2(0.07, -0.03 + route.y * 0.5)), 0.0012);
    light += AMBER * fill(length(at - vec2(0.0, -0.03)) - 0.005);
    if (route.x < 99900.0)
        light += CHALK * (figures(at - vec2(-0.016, 0.025), floor(route.x / 1000.0), 0.015, 1) +
                          fill(length(at - vec2(0.024, 0.01)) - 0.0025) +
                          figures(at - vec2(0.018, 0.025), mod(floor(route.x / 100.0), 10.0), 0.015, 1));
    return light;
}

paint instruments(vec3 m)
{
    vec2 at = vec2(m.z, (m.y - 2.612 + 0.06 * pow(abs(m.z), 3.0)) * 1.1);
    float side = abs(at.x);
    float screens = min(box(at, vec2(0.105, 0.086), 0.012),
                        box(vec2(side - 0.225, at.y), vec2(0.095, 0.07), 0.01));
    paint p = paint(vec3(0.085, 0.08, 0.072), 0.1, 0.0);
    coat(p, vec3(0.2), 0.4, stroke(screens - 0.004, 0.002));
    vec3 light = side < 0.115 ? speedometer(at + vec2(0.0, 0.004))
                 : at.x < 0.0 ? route_screen(at + vec2(0.225, 0.0))
                              : bar(at - vec2(0.225, 0.024), dials.z, AMBER) +
                                    bar(at - vec2(0.225, -0.024), dials.w, vec3(1.0, 0.12, 0.08));
    light_up(p, light * 0.6 + vec3(0.002, 0.004, 0.009), 0.45, fill(screens));

    vec2 grid = vec2(side - 0.37, at.y + 0.055) / 0.055;
    if (all(greaterThan(grid, vec2(0.0))) && all(lessThan(grid, vec2(5.0, 2.0)))) {
        vec4 dice = random4(uvec3(ivec2(grid), at.x > 0.0));
        float button = (length(fract(grid) - 0.5) - 0.22) * 0.055;
        coat(p, vec3(0.3), 0.5, fill(button - 0.003));
        light_up(p, dice.x < 0.2 ? AMBER * 0.6 : dice.x < 0.35 ? vec3(0.1, 0.55, 0.2) : vec3(0.015),
                 0.35, fill(button));
    }
    return p;
}

// Lining above the waist, and a rubber seal that looks round, along each window.
paint cab_wall(vec3 m)
{
    float edge = cab_glass(m);
    paint p = paint(m.y < 2.4 ? vec3(0.06) : vec3(0.4, 0.35, 0.26), 0.0, 0.0);
    p.colour *= 0.45 + 0.55 * smoothstep(0.02, 0.12, edge);
    coat(p, vec3(0.012 + 0.05 * sin(edge * PI / 0.028)), 0.2, fill(edge - 0.028));
    return p;
}
