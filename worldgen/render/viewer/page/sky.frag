// It follows light.glsl. The air is a halo from orbit, and a sky from within.

uniform vec3 eye, zenith;
in vec3 ray;

const vec3 SPACE = vec3(0.0006, 0.0009, 0.0024);

void main() {
  vec3 way = normalize(ray), lowest = eye + way * max(-dot(eye, way), 0.0);
  float above = max(length(lowest) - 1.0, 0.0), rise = max(dot(normalize(eye), way), 0.0);
  // A ray that climbs leaves the air sooner.
  float density = (0.8 * exp(-above / 0.0045) + 0.14 * exp(-above / 0.012)) / (1.0 + 2.5 * rise);
  density *= air * air * max(1.0 - above / 0.06, 0.0);
  vec3 colour = mix(zenith, haze, min(density * 1.25, 1.0) / (1.0 + 5.0 * rise));
  show(SPACE + colour * density * daylight(dot(normalize(lowest), sun) + 0.45));
}
