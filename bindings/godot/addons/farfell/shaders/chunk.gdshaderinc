// The chunks of ground. A shader for the ground or the water includes this, and starts:
//
//   void vertex() {
//       FarfellVertex v = farfell_vertex(MODEL_MATRIX, VERTEX);
//       VERTEX = v.ground; // or v.water
//       UV = v.across;
//       UV2 = v.chunk;
//   }
//   void fragment() {
//       FarfellGround g = farfell_ground(UV, UV2);
#include "common.gdshaderinc"

group_uniforms set_by_the_terrain;
uniform highp sampler2D farfell_table : filter_nearest;
uniform highp sampler2DArray farfell_vertices : filter_nearest;
uniform highp sampler2DArray farfell_shape : filter_linear, repeat_disable;
uniform sampler2DArray farfell_cover : filter_linear, repeat_disable;
group_uniforms;

const float CELLS = 32.0;

struct FarfellVertex {
	vec3 ground;
	vec3 water;
	vec2 across; // 0 to 1 over the chunk
	vec2 chunk; // its slot, and how far it is blended to its parent here
	float strata_height;
};

struct FarfellGround {
	vec3 normal; // in the scene's axes
	float water; // its depth; below 0 on land
	vec4 plants; // the weights of grass, forest, scrub and soil
	vec4 minerals; // of sand, scree, rock and snow
	vec3 colour; // the world's own, in sRGB
	float hollowness; // about 0; above it in gullies and below it on crests
};

// `grid` holds the vertex's column and row, which count from the skirt.
FarfellVertex farfell_vertex(mat4 model, vec3 grid) {
	int slot = int(round(model[3].y));
	vec4 corners = texelFetch(farfell_table, ivec2(0, slot), 0);
	vec2 size = texelFetch(farfell_table, ivec2(1, slot), 0).xy;
	vec4 bounds = texelFetch(farfell_table, ivec2(2, slot), 0);
	vec4 own = texelFetch(farfell_vertices, ivec3(ivec2(round(grid.xz)), slot), 0);
	vec2 at = clamp((round(grid.xz) - 1.0) / CELLS * size, bounds.xy, bounds.zw);
	vec2 across = at / size;
	vec2 edges = mix(corners.xz, corners.yw, across.x);
	float morph = mix(edges.x, edges.y, across.y);
	float height = mix(own.x, own.y, morph);
	float base = farfell_anchor.y + float(slot);
	return FarfellVertex(vec3(at.x, height - base, at.y), vec3(at.x, own.w - base, at.y), across,
			vec2(float(slot), morph), height + own.z);
}

// The normal's x and z, and the water's depth; then the three parts of the cover.
mat4 farfell_maps(vec2 across, float slot) {
	float side = float(textureSize(farfell_shape, 0).x);
	vec2 at = (clamp(across, 0.0, 1.0) * (side - 1.0) + 0.5) / side;
	return mat4(textureLod(farfell_shape, vec3(at, slot), 0.0),
			textureLod(farfell_cover, vec3(at.x, at.y / 3.0, slot), 0.0),
			textureLod(farfell_cover, vec3(at.x, (at.y + 1.0) / 3.0, slot), 0.0),
			textureLod(farfell_cover, vec3(at.x, (at.y + 2.0) / 3.0, slot), 0.0));
}

// The maps blend to the parent's as the mesh does, so shading has no seams either.
FarfellGround farfell_ground(vec2 across, vec2 chunk) {
	float slot = round(chunk.x);
	mat4 maps = farfell_maps(across, slot);
	vec2 parent = texelFetch(farfell_table, ivec2(1, int(slot)), 0).zw;
	if (chunk.y > 0.0 && parent.x >= 0.0) {
		vec2 quadrant = vec2(mod(parent.y, 2.0), floor(parent.y / 2.0));
		maps = maps * (1.0 - chunk.y) + farfell_maps((across + quadrant) * 0.5, parent.x) * chunk.y;
	}
	vec3 normal = vec3(maps[0].x, sqrt(max(1.0 - dot(maps[0].xy, maps[0].xy), 0.001)), maps[0].y);
	return FarfellGround(normal, maps[0].z, maps[1], maps[2], maps[3].rgb, maps[3].a - 0.5);
}
