// Names on the globe. The most important take their room first, so more appear as one comes closer.

/** @import { Ground } from "./ground.js" */
/** @import { Feature, Names } from "./names.js" */
/** @import { Pixel, Vector } from "./types.js" */
import { EM_PIXELS } from "./names.js";
import { clamp, dot, minus, normalised } from "./vectors.js";

const FAMILY = "Georgia, 'Noto Serif', 'DejaVu Serif', serif";
const GAP_PIXELS = [14, 9]; // kept clear round a name, across and down
const PIXELS_PER_NAME = 9000; // of the viewer's area, at the most crowded
const MAX_SCREENS = 2.5; // an area wider than this has no one place for its name
const MARKER_PIXELS = 11; // the radius of the ring on a chosen feature
const MIN_FACING = 0.3; // names near the limb would crowd
const RIVER_STOPS = [0.5, 0.75, 0.25, 0.62, 0.38, 0.88, 0.12]; // shares of its course, at which a river's name is tried

/** @typedef {{feature: Feature, pixel: Pixel, box: number[]}} Label the box is left, top, right and bottom */

/**
 * @param {CanvasRenderingContext2D} context @param {Ground} ground @param {Names} names
 * @param {object} options
 * @param {boolean} options.isDark whether the picture is
 * @param {boolean} options.hasRealms whether it shows them
 * @param {Feature | null} options.chosen a feature to name first
 * @param {number[][]} options.covered boxes to keep out of
 */
export function drawLabels(context, ground, names, { isDark, hasRealms, chosen, covered }) {
  const { camera } = ground, inks = names.inks[isDark ? "onDark" : "onLight"];
  const maxCount = (camera.width * camera.height) / PIXELS_PER_NAME, screen = Math.min(camera.width, camera.height);
  const minFacing = camera.view.tilt ? MIN_FACING / 2 : MIN_FACING;
  const placed = /** @type {Label[]} */ ([]), taken = [...covered];
  context.save();
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3 });
  for (const feature of chosen ? [chosen, ...names.features.filter((each) => each !== chosen)] : names.features) {
    if (placed.length >= maxCount) break;
    if (dot(feature.point, camera.eye) < 1 - (feature.line ? feature.size : 0) - 0.01) continue;
    if (feature.kind === "realm" && !hasRealms && feature !== chosen) continue;
    const scale = ground.pixelsPerRadianAt(feature.point), prominence = names.prominence(feature, scale);
    const isInScale = prominence >= 1 && !(feature.hasArea && feature.size * scale > MAX_SCREENS * screen);
    if (!isInScale && feature !== chosen) continue;
    for (const { point, towards } of anchorsOf(feature)) {
      const pixel = ground.project(point);
      if (!pixel || !camera.shows(pixel)) continue;
      if (!(feature.heightM && camera.view.tilt) && dot(point, normalised(minus(camera.eye, point))) < minFacing) continue;
      const { text, size } = setType(context, feature, prominence);
      const ahead = towards && ground.project(towards);
      const angle = ahead ? Math.atan((ahead[1] - pixel[1]) / (ahead[0] - pixel[0] || 1e-9)) : 0;
      // A mark or a river has its name just above it.
      const rise = feature.hasArea || feature.kind === "region" ? 0 : 0.5 * size + (feature === chosen ? MARKER_PIXELS : 5);
      const box = boxOf(pixel, context.measureText(text).width, size, angle, rise);
      const isInside = camera.shows([box[0], box[1]]) && camera.shows([box[2], box[3]]);
      const isOnDisc = !feature.hasArea || [box[0], box[2]].every((x) => camera.sphereAt([x, pixel[1]], ground.heightAt(point)));
      if (!isInside || !isOnDisc || taken.some((other) => crowds(other, box)) || ground.hides(point)) continue;
      placed.push({ feature, pixel, box });
      taken.push(box);
      Object.assign(context, { fillStyle: inks[feature.style.ink], strokeStyle: `${inks.halo}${isDark ? "a0" : "d0"}` });
      drawMark(context, feature, pixel);
      context.save();
      context.translate(...pixel);
      context.rotate(angle);
      context.strokeText(text, 0, -rise);
      context.fillText(text, 0, -rise);
      context.restore();
      break;
    }
  }
  context.restore();
  return placed;
}

/** The label or the mark at a pixel. @param {Label[]} labels @param {Pixel} pixel */
export function labelAt(labels, [x, y]) {
  return labels.find(({ box: [left, top, right, bottom], pixel }) =>
    (x >= left && x <= right && y >= top && y <= bottom) || Math.hypot(x - pixel[0], y - pixel[1]) < 9);
}

/** Places for a name, and which way a river's leans. @param {Feature} feature @returns {{point: Vector, towards?: Vector}[]} */
function anchorsOf({ point, line }) {
  if (!line || line.length < 3) return [{ point }];
  return RIVER_STOPS.map((share) => {
    const k = Math.round(share * (line.length - 1)), [before, after] = [-2, 2].map((step) => line[clamp(k + step, 0, line.length - 1)]);
    return { point: line[k], towards: normalised(minus(line[k], minus(before, after))) };
  });
}

/** Type grows with its feature. @param {CanvasRenderingContext2D} context @param {Feature} feature @param {number} prominence */
function setType(context, { name, style }, prominence) {
  const grown = clamp(Math.log2(prominence) / 3, 0, 1), [small, large] = style.sizes;
  const size = Math.max(Math.round(EM_PIXELS * (small + 0.6 * (large - small) * grown)), 11);
  context.font = `${style.font} ${size}px ${FAMILY}`;
  context.letterSpacing = `${(size * style.spacing * (0.1 + 0.2 * grown)).toFixed(1)}px`;
  return { text: style.capitals ? name.toUpperCase() : name, size };
}

/** @param {Pixel} pixel @param {number} width @param {number} height @param {number} angle @param {number} rise */
function boxOf([x, y], width, height, angle, rise) {
  const cos = Math.cos(angle), sin = Math.sin(angle), middle = [x + rise * sin, y - rise * cos];
  const across = (width * cos + height * Math.abs(sin)) / 2, down = (width * Math.abs(sin) + height * cos) / 2;
  return [middle[0] - across, middle[1] - down, middle[0] + across, Math.max(middle[1] + down, y + 3)];
}

/** @type {(a: number[], b: number[]) => boolean} */
const crowds = (a, b) => [0, 1].every((k) => a[k] < b[k + 2] + GAP_PIXELS[k] && b[k] < a[k + 2] + GAP_PIXELS[k]);

/** A triangle on a peak, and a dot on a town. @param {CanvasRenderingContext2D} context @param {Feature} feature @param {Pixel} pixel */
function drawMark(context, { kind, style }, [x, y]) {
  context.beginPath();
  if (kind === "peak") for (const [right, down] of [[0, -3.5], [3.5, 2.5], [-3.5, 2.5]]) context.lineTo(x + right, y + down);
  if (style.isTown) context.arc(x, y, { capital: 3.5, village: 1.7 }[kind] ?? 2.5, 0, 2 * Math.PI);
  context.closePath();
  context.stroke();
  context.fill();
}
