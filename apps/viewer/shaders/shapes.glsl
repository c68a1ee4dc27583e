// Flat shapes, as distances that are negative inside.

float pen = 0.001; // the size of a pixel, in the units of the shapes

float fill(float distance) { return saturate(0.5 - distance / pen); }

// Thin lines fade rather than flicker.
float stroke(float distance, float width) { return fill(abs(distance) - width) - fill(abs(distance) + width); }

float between(float x, float low, float high) { return max(low - x, x - high); }

// Where two shapes overlap, with the corners rounded.
float overlap(float a, float b, float radius)
{
    vec2 out_by = vec2(a, b) + radius;
    return length(max(out_by, 0.0)) + min(max(out_by.x, out_by.y), 0.0) - radius;
}

float box(vec2 p, vec2 half_size, float radius)
{
    return overlap(abs(p.x) - half_size.x, abs(p.y) - half_size.y, radius);
}

float line(vec2 p, vec2 from, vec2 to)
{
    vec2 along = to - from;
    return length(p - from - along * saturate(dot(p - from, along) / dot(along, along)));
}

// Seven segments and a leg, 1 wide and 2 high about the origin. Bits run clockwise from the top, then
// come the middle and the leg.
float glyph(vec2 p, int bits)
{
    const vec4 SEGMENTS[8] = vec4[](vec4(-0.5, 1, 0.5, 1), vec4(0.5, 1, 0.5, 0), vec4(0.5, 0, 0.5, -1),
                                    vec4(0.5, -1, -0.5, -1), vec4(-0.5, -1, -0.5, 0),
                                    vec4(-0.5, 0, -0.5, 1), vec4(-0.5, 0, 0.5, 0), vec4(0, 0, 0.5, -1));
    float least = 9.0;
    for (int i = 0; i < 8; i++)
        least = min(least, (bits >> i & 1) == 1 ? line(p, SEGMENTS[i].xy, SEGMENTS[i].zw) : 9.0);
    return least;
}
