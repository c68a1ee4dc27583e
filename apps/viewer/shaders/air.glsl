// What the air is made of.

const vec3 RAYLEIGH = vec3(5.8e-6, 13.5e-6, 33.1e-6); // scattering a metre, at sea level
const float AIR_HEIGHT = 8000.0, HAZE_HEIGHT = 1000.0;
const vec2 SKY_TABLE_SIZE = vec2(64.0, 49.0);

float mie() { return 1.6e-5 * haze; }

float henyey_greenstein(float mu, float g)
{
    return (1.0 - g * g) / (4.0 * PI * pow(1.0 + g * g - 2.0 * g * mu, 1.5));
}
