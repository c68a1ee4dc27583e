// What made things have and the ground has not. A dry surface has no use for its depth of water, so
// this is packed there, as a whole number below any that the ground writes.

struct finish {
    float gloss;     // 0 is matt, 1 is glass
    float glow;      // of its own colour, as a root
    float enclosure; // 0 in the open, 1 deep in a tunnel
    bool metal;
    bool aboard; // moves with the train
};

const int FINISHED = 1 << 22;

float packed_finish(finish f)
{
    ivec3 steps = ivec3(clamp(vec3(f.gloss, f.glow, f.enclosure), 0.0, 1.0) * vec3(15, 63, 1023) + 0.5);
    return -float(FINISHED | steps.x | steps.y << 4 | steps.z << 10 | int(f.metal) << 20 |
                  int(f.aboard) << 21);
}

finish unpacked_finish(float water)
{
    int bits = water <= -float(FINISHED) ? int(-water) : 0;
    return finish(float(bits & 15) / 15.0, float(bits >> 4 & 63) / 63.0,
                  float(bits >> 10 & 1023) / 1023.0, (bits >> 20 & 1) == 1, (bits >> 21 & 1) == 1);
}
