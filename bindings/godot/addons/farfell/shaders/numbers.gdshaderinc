float saturate(float x) {
	return clamp(x, 0.0, 1.0);
}

// Four numbers from 0 to 1.
vec4 random4(uvec3 key) {
	uint h = key.x * 0x9E3779B1u + key.y * 0x85EBCA77u + key.z * 0xC2B2AE3Du;
	h = (h ^ (h >> 15u)) * 0x2C1B3C6Du;
	h ^= h >> 13u;
	uvec4 v = uvec4(h) * uvec4(0x297A2D39u, 0x7FEB352Du, 0x846CA68Bu, 0x45D9F3B1u);
	v = (v ^ (v >> 15u)) * 0x2C1B3C6Du;
	return vec4(v >> 8u) / 16777216.0;
}
