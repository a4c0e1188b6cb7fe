#version 300 es
// What the two fragment shaders begin with.
precision highp float;

uniform vec3 sun;
uniform float air;  // from 0 for none to 1 for Earth's
uniform vec3 haze;  // its colour
out vec4 pixel;

// From the sine of the sun's height.
float daylight(float high) {
  float softened = (high + sqrt(high * high + 0.004)) / 2.0;
  return softened * 1.35 / (1.0 + 0.35 * softened);
}

// Linear light, as sRGB.
void show(vec3 light) {
  light = max(light, 0.0);
  pixel = vec4(mix(light * 12.92, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light)), 1.0);
}
