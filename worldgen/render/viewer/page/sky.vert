#version 300 es
// One triangle that covers the canvas, behind everything.
uniform mat3 toView;
uniform vec2 focal;
out vec3 ray;

void main() {
  vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
  ray = vec3(corner / focal, -1.0) * toView;
  gl_Position = vec4(corner, 1.0, 1.0);
}
