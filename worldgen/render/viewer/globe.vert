#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 mapPlace;

uniform mat3 toView;  // its rows point rightwards, up and to the viewer
uniform vec2 radius;  // the planet's, as a share of half the canvas
uniform float shell;  // 1 for the ground, and more for the air

out vec3 seen;
out vec2 uv;

void main() {
  seen = toView * position * shell;
  uv = mapPlace;
  gl_Position = vec4(seen.xy * radius, 0.0, 1.0);
}
