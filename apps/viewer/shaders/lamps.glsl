// Light from tunnel lamps and the train's headlights. The eye adapts to it, so it is measured against
// the exposure.

const vec3 TUNNEL_LAMP = vec3(1.0, 0.68, 0.38), HEADLIGHT = vec3(0.92, 0.96, 1.0);
const float BRIGHTEST_GLOW = 6.0;

// Diffuse light, and a highlight that goes in `shine`.
vec3 lamp_on(vec3 to_lamp, vec3 light, vec3 normal, vec3 ray, inout vec3 shine)
{
    shine += light * 3.0 * pow(saturate(dot(normalize(to_lamp - ray), normal)), 90.0);
    return light * saturate(dot(to_lamp, normal) * 0.8 + 0.2);
}

vec3 lamp_light(vec3 p, vec3 normal, finish f, out vec3 shine)
{
    vec3 ray = normalize(p), sum = TUNNEL_LAMP * 0.05 * f.enclosure;
    shine = vec3(0.0);
    for (int i = 0; i < (f.enclosure > 0.0 ? lamps.length() : 0); i++) {
        vec3 to = lamps[i].xyz - p;
        float span2 = dot(to, to) + 1e-4;
        sum += lamp_on(to * inversesqrt(span2), TUNNEL_LAMP * (8.0 * lamps[i].w * f.enclosure) /
                       (span2 + 1.5), normal, ray, shine);
    }
    vec3 to = headlight - p;
    float span2 = dot(to, to) + 1e-4;
    to *= inversesqrt(span2);
    float beam = smoothstep(0.72, 0.98, dot(-to, headlight_aim));
    // By day the beam is lost in the sunlight.
    sum += lamp_on(to, HEADLIGHT * beam * max(f.enclosure, dusk()) * 620.0 / (span2 + 500.0), normal, ray,
                   shine);
    shine /= exposure;
    return sum / exposure;
}
