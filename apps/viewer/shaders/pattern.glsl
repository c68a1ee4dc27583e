// Draws the height and brightness of one repeating pattern; PATTERN names its function.
#include "screen"
#ifdef FRAGMENT
#include "patterns"

void main() { result = PATTERN(uv); }
#endif
