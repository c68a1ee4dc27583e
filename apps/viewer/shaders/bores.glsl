// A heightfield has no holes, so the ground is left out wherever it is inside a tunnel.

uniform int bore_count;
// In pairs, at the height of the rails. The first's w is the radius, and the second's the walls' height.
uniform vec4 bore_ends[24];

bool is_in_bore(vec3 p)
{
    bool inside = false;
    for (int i = 0; i < bore_count; i++) {
        vec4 from = bore_ends[2 * i], to = bore_ends[2 * i + 1];
        vec3 along = to.xyz - from.xyz, off = p - from.xyz;
        off -= along * saturate(dot(off.xz, along.xz) / dot(along.xz, along.xz));
        inside = inside || (off.y > -0.25 && length(vec3(off.xz, max(off.y - to.w, 0.0))) < from.w);
    }
    return inside;
}
