#version 300 es
layout(location = 0) in vec3 offset;  // from the piece's centre, in radii
layout(location = 1) in vec2 place;  // on the piece, from 0 to 1
layout(location = 2) in float heightM;

uniform vec3 centre;
uniform vec3 centreFromEye;  // worked out in doubles, so that close views do not shake
uniform float relief;  // radii to a metre
uniform mat3 toView;  // its rows point rightwards, up and to the viewer
uniform vec2 focal;  // the focal length, in half widths and half heights
uniform float near;

out vec3 outward, fromEye;
out vec2 onPiece;

void main() {
  outward = normalize(centre + offset);
  fromEye = centreFromEye + offset + outward * (heightM * relief);
  onPiece = place;
  vec3 seen = toView * fromEye;
  gl_Position = vec4(seen.xy * focal, -seen.z - 2.0 * near, -seen.z);  // with no far plane
}
