// Repeating patterns: each function gives a height and a brightness at a place from 0 to 1.
// This is valid both as GLSL and in Godot's shading language, which converts no type by itself.
// Whoever includes it defines PI, saturate and random4.

vec4 cell_random(vec2 home, vec2 period, int salt)
{
    return random4(uvec3(uvec2(mod(home, period)), uint(salt)));
}

// Gradient noise, about -1 to 1, with `period` cells across the texture.
float noise(vec2 at, vec2 period, int salt)
{
    vec2 home = floor(at * period), f = at * period - home,
                fade = f * f * f * (f * (f * 6.0 - 15.0) + 10.0);
    vec4 corners;
    for (int i = 0; i < 4; i++) {
        vec2 corner = vec2(ivec2(i & 1, i >> 1));
        corners[i] = dot(cell_random(home + corner, period, salt).xy - 0.5, f - corner);
    }
    return 3.6 * mix(mix(corners.x, corners.y, fade.x), mix(corners.z, corners.w, fade.x), fade.y);
}

float fractal(vec2 at, vec2 period, int octaves, float gain, int salt)
{
    float sum = 0.0, weight = 1.0, total = 0.0;
    for (int i = 0; i < octaves; i++, period *= 2.0, weight *= gain) {
        sum += weight * noise(at + float(i) * 0.137, period, salt + i);
        total += weight * weight;
    }
    return sum / sqrt(total);
}

struct cell {
    vec2 offset; // from its seed
    float edge;  // about twice the distance to its border
    vec4 random;
};

cell nearest_cell(vec2 at, vec2 period, int salt)
{
    vec2 home = floor(at * period);
    float first = 9.0, second = 9.0;
    cell found = cell(vec2(0.0), 0.0, vec4(0.0));
    for (int i = 0; i < 9; i++) {
        vec2 other = home + vec2(ivec2(i % 3 - 1, i / 3 - 1));
        vec4 random = cell_random(other, period, salt);
        vec2 offset = at * period - other - random.xy;
        float span = length(offset);
        second = min(second, max(span, first));
        if (span < first) {
            first = span;
            found = cell(offset, 0.0, fract(random * 61.0));
        }
    }
    found.edge = second - first;
    return found;
}

vec2 warped(vec2 at, float period, float amount, int salt)
{
    return at + amount * vec2(fractal(at, vec2(period), 3, 0.5, salt),
                              fractal(at, vec2(period), 3, 0.5, salt + 7));
}

// Rounded stones in `share` of the cells: their height, and their brightness about 0.
vec2 stones(vec2 at, float period, float share, int salt)
{
    cell c = nearest_cell(at, vec2(period), salt);
    float size = 0.3 + 0.45 * c.random.y, rise = min(size - length(c.offset), c.edge * 0.6);
    float height = c.random.x < share ? sqrt(saturate(rise * 2.5)) * size : 0.0;
    return vec2(height, height > 0.0 ? c.random.z - 0.35 : 0.0);
}

vec4 grass(vec2 at)
{
    vec2 swept = warped(at, 12.0, 0.012, 1);
    float blades = fractal(swept, vec2(160.0, 48.0), 2, 0.7, 2),
                   tufts = fractal(at, vec2(12.0), 4, 0.7, 5);
    return vec4(0.5 + 0.16 * tufts + 0.08 * blades, 0.5 + 0.12 * tufts + 0.16 * blades, 0.0, 0.0);
}

vec4 forest(vec2 at)
{
    vec2 litter = stones(warped(at, 32.0, 0.008, 3), 64.0, 0.7, 4);
    float moss = fractal(at, vec2(6.0), 5, 0.7, 9);
    return vec4(0.45 + 0.14 * moss + 0.12 * litter.x, 0.38 + 0.12 * moss + 0.2 * litter.x + 0.5 * litter.y, 0.0, 0.0);
}

vec4 scrub(vec2 at)
{
    vec2 bush = stones(warped(at, 16.0, 0.015, 11), 9.0, 0.65, 12);
    float twigs = fractal(at, vec2(40.0), 4, 0.8, 13);
    return vec4(0.35 + 0.5 * bush.x + 0.07 * twigs, 0.57 - 0.3 * bush.x + 0.15 * twigs, 0.0, 0.0);
}

vec4 soil(vec2 at)
{
    vec2 grit = stones(at, 56.0, 0.22, 20);
    float clods = fractal(at, vec2(6.0), 6, 0.72, 21);
    return vec4(0.45 + 0.15 * clods + 0.2 * grit.x, 0.5 + 0.1 * clods + 0.35 * grit.y, 0.0, 0.0);
}

vec4 sand(vec2 at)
{
    vec2 bent = warped(at, 5.0, 0.04, 30), shells = stones(at, 70.0, 0.025, 31);
    float ripples = sin((bent.x * 17.0 + bent.y * 7.0) * 2.0 * PI) *
                    saturate(0.7 + 0.7 * noise(at, vec2(3.0), 32));
    float grain = fractal(at, vec2(64.0), 3, 1.0, 33);
    return vec4(0.45 + 0.08 * ripples + 0.008 * grain + 0.1 * shells.x +
                0.06 * noise(at, vec2(5.0), 34),
                0.5 + 0.02 * ripples + 0.035 * grain - 0.15 * shells.y, 0.0, 0.0);
}

vec4 scree(vec2 at)
{
    vec2 bent = warped(at, 12.0, 0.006, 40);
    vec2 large = stones(bent, 11.0, 0.4, 41), small = stones(bent, 34.0, 0.9, 42) * vec2(0.4, 1.0);
    vec2 top = large.x > small.x ? large : small;
    float grain = fractal(at, vec2(32.0), 4, 0.7, 43);
    return vec4(0.3 + top.x * 0.8 + 0.015 * grain,
                0.33 + 0.22 * sqrt(top.x) + 0.35 * top.y + 0.06 * grain, 0.0, 0.0);
}

// Fractured blocks within blocks, each with a flat, tilted face. Some joints have opened into cracks,
// and the faces are streaked and spotted with lichen.
vec4 rock(vec2 at)
{
    vec2 bent = warped(at, 3.0, 0.014, 50), period = vec2(4.0, 3.0);
    bent += 0.002 * vec2(noise(at, vec2(40.0), 48), noise(at, vec2(40.0), 49));
    float height = 0.0, tone = 0.0, weight = 1.0, parent = 0.0;
    for (int i = 0; i < 4; i++, period = floor(period * 2.5), weight *= 0.37) {
        // Each block breaks up in its own way, so small joints end at large ones.
        cell block = nearest_cell(bent + floor(parent * 8.0) * 0.37, period, 51 + i);
        float texels = block.edge * 256.0 / period.x, open = saturate(noise(at, period, 56 + i) * 1.8 - 0.1);
        height += weight * (dot(block.offset, block.random.xy - 0.5) * 1.5 +
                            (block.random.z - 0.5) * 0.16) * saturate(texels * 0.22);
        tone += pow(weight, 0.3) * ((block.random.w - 0.5) * 0.15 -
                                    0.27 * open * saturate(1.0 - texels / (0.8 + 2.2 * open * weight)));
        parent = block.random.x;
    }
    float grain = fractal(at, vec2(8.0), 6, 0.85, 60),
                  streaks = fractal(at, vec2(28.0, 3.0), 3, 0.6, 67);
    float lichen = smoothstep(0.4, 0.5, fractal(at, vec2(12.0), 5, 0.8, 44));
    return vec4(0.5 + height * 0.7 + 0.02 * grain + 0.05 * fractal(at, vec2(6.0), 4, 0.55, 72),
                0.51 + tone + 0.08 * grain + 0.05 * streaks + 0.08 * lichen + 0.15 * height, 0.0, 0.0);
}

vec4 snow(vec2 at)
{
    float drifts = fractal(warped(at, 3.0, 0.04, 70), vec2(3.0, 7.0), 5, 0.48, 71);
    return vec4(0.5 + 0.2 * drifts, 0.5 + 0.01 * drifts, 0.0, 0.0);
}

// Crowns from above, for woods too far off for single trees.
vec4 canopy(vec2 at)
{
    cell crown = nearest_cell(warped(at, 32.0, 0.003, 80), vec2(26.0), 81);
    float dome = saturate(1.0 - dot(crown.offset, crown.offset) * 2.2) * (0.55 + 0.45 * crown.random.x);
    float stands = fractal(at, vec2(4.0), 3, 0.6, 82);
    return vec4(0.15 + 0.65 * dome + 0.13 * stands,
                0.2 + 0.42 * dome + 0.25 * crown.random.y * dome + 0.05 * stands, 0.0, 0.0);
}

// Sharp-crested waves of many lengths; the brightness is a net of foam or caustics.
vec4 waves(vec2 at)
{
    float height = 0.0;
    vec2 bent = warped(at, 2.0, 0.008, 90);
    for (int i = 0; i < 40; i++) {
        vec4 random = random4(uvec3(uint(i), 91u, 0u));
        float count = 3.0 * pow(1.075, float(i)), angle = 0.4 + (random.x - 0.5) * 2.4;
        vec2 wave = round(count * vec2(cos(angle), sin(angle)));
        height += (exp(sin((dot(wave, bent) + random.y) * 2.0 * PI) - 1.0) - 0.466) / pow(count, 1.15);
    }
    float net = 0.0;
    bent = warped(at, 8.0, 0.022, 92);
    for (int i = 0; i < 2; i++)
        net += 0.45 * exp(-nearest_cell(bent, vec2(13.0 + 18.0 * float(i)), 93 + i).edge * 6.0);
    return vec4(0.5 + height * 0.7, net + 0.1 + 0.16 * fractal(at, vec2(6.0), 5, 0.75, 96), 0.0, 0.0);
}

// In the foliage below, the height is the coverage.
vec4 leaves(vec2 at)
{
    vec2 found = vec2(0.0, 0.45);
    for (int i = 0; i < 260; i++) {
        vec4 random = random4(uvec3(uint(i), 100u, 0u));
        float around = random.x * 2.0 * PI, angle = around + (random.z - 0.5) * 2.0;
        vec2 from = at - 0.5 - vec2(cos(around), sin(around)) * pow(random.y, 0.6) *
                    (0.38 + 0.07 * sin(around * 5.0));
        vec2 leaf = mat2(vec2(cos(angle), -sin(angle)), vec2(sin(angle), cos(angle))) * from /
                    vec2(0.04, 0.021);
        if (abs(leaf.y) < 1.0 - leaf.x * leaf.x)
            found = vec2(1.0, 0.25 + 0.3 * random.w + 0.2 * float(i) / 260.0 + 0.04 * sign(leaf.y));
    }
    return vec4(found, 0.0, 0.0);
}

// A bough that runs along y, with twigs swept forwards.
vec4 needles(vec2 at)
{
    float across = abs(at.x - 0.5) * 2.0, side = step(0.5, at.x);
    float along = (at.y - across * 0.33) * 11.0 + side * 0.5;
    vec4 random = random4(uvec3(vec3(floor(along) + 20.0, side, 110.0)));
    float outline = saturate(at.y * 4.0 + 0.25) * sqrt(saturate((0.98 - at.y) * 1.5)) *
                    (0.65 + 0.35 * random.x);
    // Each twig has shoots to both sides, swept outwards, and each shoot has needles.
    float off = abs(fract(along) - 0.5), bristles = noise(at, vec2(150.0, 110.0), 111);
    float shoot = abs(fract((across - off * 0.16) * 15.0 + random.z) - 0.5);
    float twig = 0.6 * sqrt(saturate((outline - across) * 3.0)) - off - 0.75 * shoot * step(0.08, off);
    bool covered = across < outline && (twig + 0.2 * bristles > 0.03 || across < 0.04);
    return vec4(float(covered),
                0.3 + 0.2 * across + 0.14 * at.y + 0.12 * random.y + 0.12 * bristles + 0.25 * (off - shoot),
                0.0, 0.0);
}

vec4 frond(vec2 at)
{
    float across = abs(at.x - 0.5) * 2.0, along = (at.y - across * 0.14) * 26.0;
    float outline = sqrt(saturate(at.y * 5.0 - 0.4)) * sqrt(saturate((1.0 - at.y) * 2.0)) * 0.97;
    bool covered = across < 0.04 || abs(fract(along) - 0.5) < 0.46 *
                   sqrt(saturate(1.0 - across / (outline + 1e-3)));
    return vec4(float(covered), 0.4 + 0.2 * random4(uvec3(uint(floor(along) + 20.0), 0u, 120u)).x +
                0.2 * step(across, 0.04), 0.0, 0.0);
}

vec4 noises(vec2 at)
{
    float billows = 0.0, weight = 0.55;
    for (int i = 0; i < 4; i++, weight *= 0.5)
        billows += weight * (0.43 - length(nearest_cell(at, vec2(float(8 << i)), 150 + i).offset));
    return 0.5 + vec4(0.23 * fractal(at, vec2(7.0), 7, 0.56, 130),
                      0.23 * fractal(at, vec2(3.0), 7, 0.62, 140),
                      billows * 1.3, 0.23 * fractal(at, vec2(5.0), 7, 0.7, 160));
}
