// The axes cross: three bars that stand in front of the camera. X is red, Y green and Z blue.
#include "frame"

#ifdef VERTEX
flat out vec3 colour;
void main()
{
    const float LENGTH = 0.12, HALF_WIDTH = 1.5; // of the distance; pixels
    int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
    vec3 axis = vec3(equal(ivec3(gl_VertexID / 6), ivec3(0, 1, 2)));
    vec3 side = normalize(cross(axis, ray_forward) + 1e-5) * pixel_angle * HALF_WIDTH;
    vec3 p = ray_forward + axis * LENGTH * float(corner / 2) + side * float(corner % 2 * 2 - 1);
    colour = mix(vec3(0.1, 0.15, 0.1), vec3(1.0), axis);
    gl_Position = vec4((to_screen * vec4(p, 0.0)).xyw, 0.0).xywz;
}
#else
flat in vec3 colour;
out vec4 result;
void main() { result = vec4(colour, 1.0); }
#endif
