// A heightfield has no holes, so the ground is left out wherever it is inside a tunnel.

uniform int bore_count;
uniform vec3 bore_ends[24]; // in pairs, at the height of the rails
uniform vec2 bore_shape;    // the radius, and the height of the walls

bool is_in_bore(vec3 p)
{
    bool inside = false;
    for (int i = 0; i < bore_count; i++) {
        vec3 along = bore_ends[2 * i + 1] - bore_ends[2 * i], off = p - bore_ends[2 * i];
        off -= along * saturate(dot(off.xz, along.xz) / dot(along.xz, along.xz));
        inside = inside ||
                 (off.y > -0.25 && length(vec3(off.xz, max(off.y - bore_shape.y, 0.0))) < bore_shape.x);
    }
    return inside;
}
