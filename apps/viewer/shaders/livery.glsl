// The outside of the train, painted from its place on the model, so that it is crisp at any distance.

const vec3 CRIMSON = vec3(0.31, 0.009, 0.012), CREAM = vec3(0.70, 0.62, 0.46);
const vec3 GRAPHITE = vec3(0.035, 0.037, 0.042), SILVER = vec3(0.24, 0.245, 0.25), JET = vec3(0.008);
const vec3 SALOON_LIGHT = vec3(1.0, 0.72, 0.40);

const float BOGIE_PLACE = 7.5, SEAT_PITCH = 1.9;

float wheel_arch(vec3 m)
{
    return overlap(abs(abs(m.x) - BOGIE_PLACE) - 1.72 - (1.0 - m.y) * 0.3, m.y - 1.02, 0.18);
}

// From the middle of the pillars between the windscreen and the side windows.
float beyond_pillar(vec3 m) { return abs(m.z) - 0.68 - (m.x - 8.6) * 0.33; }

float windscreen(vec3 m)
{
    return overlap(overlap(8.53 + 0.1 * m.z * m.z - m.x, 2.44 - m.y, 0.02), beyond_pillar(m) + 0.06, 0.08);
}

float cab_window(vec3 m)
{
    return overlap(overlap(between(m.y, 2.46, 3.14), 6.75 - m.x, 0.12),
                   0.06 - beyond_pillar(m), 0.08);
}

float cab_glass(vec3 m) { return min(windscreen(m), cab_window(m)); }

void coat(inout paint under, vec3 colour, float gloss, float share)
{
    under.colour = mix(under.colour, colour, share);
    under.gloss = mix(under.gloss, gloss, share);
}

void light_up(inout paint under, vec3 colour, float glow, float share)
{
    under.colour = mix(under.colour, colour, share);
    under.glow = max(under.glow, glow * share);
}

// What both kinds of vehicle wear. `sweep` lowers the stripe toward the nose.
paint body_colours(vec3 m, float sweep, float roof_edge)
{
    paint p = paint(CRIMSON, 0.7, 0.0);
    coat(p, CREAM, 0.7, fill(between(m.y + sweep, 1.62 + sweep * 0.25, 2.0)));
    coat(p, CREAM, 0.7, stroke(m.y + sweep * 0.75 - 1.5, 0.022));
    coat(p, GRAPHITE, 0.35, fill(m.y + sweep * 0.6 - 1.1));
    coat(p, SILVER * (1.0 - 0.35 * stroke(fract(m.z * 4.0 + 0.5) / 4.0 - 0.125, 0.015)), 0.35,
         fill(roof_edge));
    coat(p, JET, 0.0, stroke(fract(m.x / 2.2) * 2.2 - 1.1, 0.008) * fill(m.y - 1.05));
    return p;
}

// The saloon behind a window, where the ray meets two rows of seats and then the far windows.
vec3 saloon(vec3 m, vec3 ray, float daylight)
{
    vec3 stride = ray / max(abs(ray.z), 0.12), far = m + stride * 2.7;
    float opening = box(vec2(abs(fract(far.x / SEAT_PITCH) - 0.5) * SEAT_PITCH, far.y - 2.68),
                        vec2(0.78, 0.38), 0.12);
    vec3 wall = SALOON_LIGHT * mix(0.05, 0.42, smoothstep(1.2, 3.6, far.y));
    vec3 seen = mix(wall, mix(vec3(0.2, 0.3, 0.16), vec3(0.6, 0.8, 1.0), smoothstep(2.2, 2.9, far.y)) *
                              daylight, fill(opening));
    for (int row = 0; row < 2; row++) {
        vec3 at = m + stride * (row == 0 ? 2.0 : 0.35);
        float seat = box(vec2(abs(fract(at.x / SEAT_PITCH + 0.5) - 0.5) * SEAT_PITCH, at.y - 1.7),
                         vec2(0.26 + 0.2 * min(abs(stride.x), 2.0), 1.0), 0.16);
        seen = mix(seen, at.y > 2.52 ? SALOON_LIGHT * 0.4 : vec3(0.03, 0.06, 0.11), fill(seat));
    }
    return seen;
}

paint carriage(vec3 m, vec3 ray, float enclosed)
{
    paint p = body_colours(m, 0.0, 3.85 - m.y);
    float x = abs(m.x), door = box(vec2(x - 9.75, m.y - 2.2), vec2(0.48, 1.08), 0.1);
    coat(p, JET, 0.9, fill(box(vec2(x, m.y - 2.68), vec2(7.85, 0.5), 0.3)));
    coat(p, CREAM, 0.7, fill(door));
    coat(p, JET, 0.0, stroke(door, 0.014));
    float pane = max(box(vec2((fract(m.x / SEAT_PITCH) - 0.5) * SEAT_PITCH, m.y - 2.68),
                         vec2(0.78, 0.38), 0.12), x - 4.0 * SEAT_PITCH);
    float glass = fill(min(pane, box(vec2(x - 9.75, m.y - 2.6), vec2(0.2, 0.46), 0.18)));
    coat(p, JET, 1.0, glass);
    light_up(p, saloon(m, ray, 1.0 - enclosed) * 0.22, mix(0.3, 1.0, max(enclosed, dusk())), glass);
    return p;
}

float name_on_side(vec3 m)
{
    const int LETTERS[7] = int[](0x71, 0x77, 0xF3, 0x71, 0x79, 0x38, 0x38);
    float along = (m.x - 2.2) * sign(m.z) / 0.56 + 3.5 - (m.y - 2.68) * 0.35;
    vec2 at = vec2((fract(along) - 0.5) * 1.7, (m.y - 2.68) / 0.2);
    return along < 0.0 || along >= 7.0 ? 1.0 : (glyph(at, LETTERS[int(along)]) - 0.15) * 0.25;
}

paint locomotive(vec3 m, bool leading)
{
    float z = abs(m.z), sweep = 0.85 * pow(saturate((m.x - 4.5) / 6.5), 2.4);
    paint p = body_colours(m, sweep, overlap(3.85 - m.y, m.x - 5.6 + z * z * 0.9, 0.05));
    float grille = max(box(vec2(mod(m.x + 9.8, 2.3) - 1.15, m.y - 2.68), vec2(1.0, 0.44), 0.1),
                       between(m.x, -9.8, -0.6));
    float slat = mix(fract(m.y * 11.0), 0.5, saturate(pen * 14.0));
    coat(p, GRAPHITE * (0.15 + 2.2 * slat * slat), 0.2, fill(grille));
    coat(p, CREAM, 0.7, fill(name_on_side(m)));
    float door = box(vec2(m.x - 5.3, m.y - 2.2), vec2(0.36, 1.05), 0.1);
    coat(p, JET, 0.0, stroke(door, 0.012));
    coat(p, JET, 1.0, fill(box(vec2(m.x - 5.3, m.y - 2.78), vec2(0.18, 0.3), 0.12)));

    // A black visor ties the cab's windows together, and runs down the nose to the lights.
    float visor = overlap(2.32 - m.y - 0.3 * smoothstep(9.0, 10.6, m.x),
                          min(max(m.y - 3.27, 6.2 - m.x + (3.3 - m.y) * 0.45), 7.7 + z * z * 0.3 - m.x),
                          0.1);
    coat(p, JET, 0.9, fill(visor));
    coat(p, vec3(0.018, 0.03, 0.036), 1.0, fill(cab_glass(m)));
    coat(p, JET, 0.1, stroke(cab_glass(m), 0.012));
    float eye = max(line(vec2(z, m.y), vec2(0.44, 1.6), vec2(0.8, 1.76)), (9.6 - m.x));
    float brow = max(line(vec2(z, m.x), vec2(0.0, 8.1), vec2(0.14, 8.1)) - 0.07, 3.0 - m.y);
    coat(p, JET, 1.0, fill(eye - 0.115));
    light_up(p, leading ? vec3(1.0, 0.94, 0.8) : vec3(1.0, 0.015, 0.01), leading ? 1.0 : 0.6,
             fill(min(eye - 0.055, leading ? brow : 1.0)));
    coat(p, JET, 0.0, stroke(m.x - 10.72, 0.004) * 0.7);
    return p;
}
