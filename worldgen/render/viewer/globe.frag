#version 300 es
precision highp float;

// The textures are sRGB, so they are filtered, and arrive here, as linear light.
uniform sampler2D colours, ground, sea, clouds, patchColours;
uniform bool isAir, isPatch, natural, needsGround, plainLand, showClouds, showGraticule;
uniform vec3 sun;  // rightwards, up and towards the viewer
uniform float farAway;  // from 1 in orbit to 0 close up

in vec3 seen;
in vec2 uv, patchUv;
out vec4 pixel;

const vec3 SPACE = vec3(0.0006, 0.0009, 0.0024);
const vec3 SKY = vec3(0.48, 0.67, 1.0), LIMB = vec3(0.27, 0.5, 0.91);
const vec3 OPTICAL_DEPTH = vec3(0.014, 0.036, 0.066);
const float FLAT_GROUND = 0.8;

float daylight(float high) {
  float softened = (high + sqrt(high * high + 0.004)) / 2.0;
  return softened * 1.35 / (1.0 + 0.35 * softened);
}

vec3 halo() {
  float above = max(length(seen.xy) - 1.0, 0.0);
  float density = 0.7 * exp(-above / 0.0045) + 0.1 * exp(-above / 0.012);
  float lit = daylight(dot(normalize(seen.xy), sun.xy) + 0.45);
  vec3 air = mix(vec3(0.03, 0.12, 0.63), LIMB, min(density * 1.7, 1.0));
  return SPACE + air * density * lit * max(1.0 - above / 0.06, 0.0);
}

vec3 photographed(vec3 colour, float water, vec3 normal) {
  float high = dot(normal, sun);
  float aligned = max(dot(normal, normalize(sun + vec3(0, 0, 1.001))), 0.05);
  float slope = 1.0 / (aligned * aligned) - 1.0;
  float glint = 0.08 * exp(-slope / 0.016) + 0.03 * exp(-slope / 0.07);
  vec3 light = (colour + water * glint * vec3(0.8, 0.92, 0.9)) * (0.1 + 1.08 * daylight(high));
  vec3 clear = exp(-OPTICAL_DEPTH * (0.8 / (pow(max(normal.z, 0.0), 1.5) + 0.035) - 0.58));
  return mix(SKY * daylight(high + 0.3), light, clear);
}

vec3 charted(vec3 colour, vec3 normal) {
  float lit = 0.26 + 0.76 * smoothstep(-0.45, 0.95, dot(normal, sun));
  return mix(colour, LIMB, 0.45 * pow(max(1.0 - normal.z, 0.0), 4.0)) * lit;
}

vec3 withGraticule(vec3 colour) {
  vec2 lines = uv * vec2(24, 12), perPixel = fwidth(lines);
  vec2 ink = clamp(1.0 - abs(lines - round(lines)) / perPixel, 0.0, 1.0);
  ink *= 1.0 - smoothstep(0.05, 0.2, perPixel);
  return colour.g > 0.15 ? colour * (1.0 - 0.5 * max(ink.x, ink.y)) : colour + 0.1 * max(ink.x, ink.y);
}

vec3 surface() {
  vec3 colour, normal = normalize(seen);
  float water = texture(sea, uv).r;
  if (isPatch) {
    colour = texture(patchColours, patchUv).rgb;
  } else {
    colour = texture(colours, uv).rgb;
    if (plainLand) colour = mix(vec3(0.69, 0.67, 0.6), colour, water);
    if (needsGround) colour *= texture(ground, uv).r / FLAT_GROUND;
  }
  if (showClouds) {
    float cloud = texture(clouds, uv).r * farAway;
    colour = mix(colour, vec3(0.98), cloud);
    water *= 1.0 - cloud;
  }
  if (showGraticule) colour = withGraticule(colour);
  return natural ? photographed(colour, water * farAway, normal) : charted(colour, normal);
}

void main() {
  vec3 light = max(isAir ? halo() : surface(), 0.0);
  vec3 curved = 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055;
  pixel = vec4(mix(light * 12.92, curved, step(0.0031308, light)), 1.0);
}
