// It follows light.glsl. Textures are sRGB, so they are filtered, and arrive here, as linear light.

uniform sampler2D colours, clouds, drape;
uniform vec3 coloursPlace, cloudsPlace;  // the piece's left, top and side in each texture
uniform vec4 drapeBounds;  // west, north, width and height, in degrees
uniform float cloudOpacity, drapeOpacity, graticuleDegrees;
uniform float inOrbit;  // from 1 there to 0 close up
uniform vec3 opticalDepth;  // of the air, straight up
uniform bool isNatural;

in vec3 outward, fromEye;
in vec2 onPiece;

const float HAZE_HEIGHT = 0.003;  // radii

// A tile's outer pixels have their centres on its edges.
vec3 read(sampler2D tile, vec3 place) {
  vec2 size = vec2(textureSize(tile, 0));
  return texture(tile, (0.5 + (place.xy + onPiece * place.z) * (size - 1.0)) / size).rgb;
}

// The air between the eye and the ground, as a multiple of that over the ground.
float airMass(float facing) {
  float fromSpace = 0.8 / (pow(facing, 1.5) + 0.035) - 0.58;
  return fromSpace * (1.0 - exp(-length(fromEye) / (HAZE_HEIGHT * fromSpace)));
}

vec3 photographed(vec3 colour, vec3 normal, vec3 toEye, float facing) {
  float high = dot(normal, sun), aligned = max(dot(normal, normalize(sun + 1.001 * toEye)), 0.05);
  float slope = 1.0 / (aligned * aligned) - 1.0;
  // Only open water is this much bluer than it is red.
  float water = air * inOrbit * smoothstep(1.6, 3.0, colour.b / (colour.r + 1e-4));
  float glint = water * (0.08 * exp(-slope / 0.016) + 0.03 * exp(-slope / 0.07));
  // With no air, dust scatters light back, and the disc stays bright to its edge (Lommel and Seeliger's law).
  float lit = mix(min(2.0 * daylight(high) / (daylight(high) + facing + 0.1), 1.0), daylight(high), mix(0.4, 1.0, air));
  vec3 light = (colour + glint * vec3(0.8, 0.92, 0.9)) * (mix(0.02, 0.1, air) + 1.08 * lit);
  return mix(haze * daylight(high + 0.3), light, exp(-opticalDepth * airMass(facing)));
}

vec3 charted(vec3 colour, vec3 normal, float facing) {
  float lit = 0.26 + 0.76 * smoothstep(-0.45, 0.95, dot(normal, sun));
  return mix(haze, colour, exp(-0.03 * air * airMass(facing))) * lit;
}

vec3 withGraticule(vec3 colour, vec2 degrees) {
  // Longitude jumps at the date line, and its distance from Greenwich does not.
  vec2 lines = abs(degrees) / graticuleDegrees, perPixel = fwidth(lines) + 1e-9;
  vec2 inks = clamp(1.0 - abs(lines - round(lines)) / perPixel, 0.0, 1.0) * (1.0 - smoothstep(0.05, 0.2, perPixel));
  float ink = max(inks.x, inks.y);
  return colour.g > 0.15 ? colour * (1.0 - 0.5 * ink) : colour + 0.1 * ink;
}

vec3 withDrape(vec3 colour, vec2 degrees) {
  vec2 place = vec2(mod(degrees.x - drapeBounds.x, 360.0), drapeBounds.y - degrees.y) / drapeBounds.zw;
  vec4 paint = textureLod(drape, place, 0.0);
  return clamp(place, 0.0, 1.0) == place ? mix(colour, paint.rgb, paint.a * drapeOpacity) : colour;
}

void main() {
  vec3 normal = normalize(outward), toEye = -normalize(fromEye), colour = read(colours, coloursPlace);
  float facing = max(dot(normal, toEye), 0.0);
  if (cloudOpacity > 0.0) colour = mix(colour, vec3(0.98), read(clouds, cloudsPlace).r * cloudOpacity);
  if (drapeOpacity > 0.0 || graticuleDegrees > 0.0) {
    vec2 lonLat = degrees(vec2(atan(normal.y, normal.x), atan(normal.z, length(normal.xy))));
    if (drapeOpacity > 0.0) colour = withDrape(colour, lonLat);
    if (graticuleDegrees > 0.0) colour = withGraticule(colour, lonLat);
  }
  show(isNatural ? photographed(colour, normal, toEye, facing) : charted(colour, normal, facing));
}
