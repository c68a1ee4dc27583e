// The start of a program that covers its target with one triangle.
#include "frame"

#ifdef VERTEX
out vec2 uv;
void main()
{
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
#else
in vec2 uv;
out vec4 result;
#endif
