#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 mapPlace;

uniform mat3 toView;  // its rows point rightwards, up and to the viewer
uniform vec2 radius;  // the planet's, as a share of half the canvas
uniform float shell;  // 1 for the ground, and more for the air

out vec3 seen;
out vec2 uv, patchUv;

const int PATCH_SIDE = 17;  // vertices

void main() {
  seen = toView * position * shell;
  uv = mapPlace;
  patchUv = vec2(gl_VertexID % PATCH_SIDE, gl_VertexID / PATCH_SIDE) / float(PATCH_SIDE - 1);
  gl_Position = vec4(seen.xy * radius, 0.0, 1.0);
}
