// Small helpers for elements, canvases and numbers as text.

const MAX_PIXEL_RATIO = 2;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export const prefersStill = () => reducedMotion.matches;
export const pixelRatio = () => Math.min(devicePixelRatio, MAX_PIXEL_RATIO);

/**
 * @template {Element} T
 * @param {ShadowRoot} root @param {string} id @param {new () => T} kind
 */
export function byId(root, id, kind) {
  const found = root.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`controls.html has no ${kind.name} called ${id}.`);
  return found;
}

/** Strings among the children stay text. @param {string} tag @param {object} properties @param {(Node | string)[]} children */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {HTMLCanvasElement} canvas @param {{width: number, height: number}} size in CSS pixels */
export function fitCanvas(canvas, size) {
  const [width, height] = [size.width, size.height].map((side) => Math.max(Math.round(side * pixelRatio()), 1));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** Its context, which draws in CSS pixels. @param {HTMLCanvasElement} canvas @param {{width: number, height: number}} size */
export function cleared(canvas, size) {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  fitCanvas(canvas, size);
  context.setTransform(pixelRatio(), 0, 0, pixelRatio(), 0, 0);
  context.clearRect(0, 0, size.width, size.height);
  return context;
}

/** @param {number} value */
export function number(value, decimals = 0) {
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return (Number(value.toFixed(decimals)) + 0).toLocaleString("en", digits).replace("-", "−");
}

/** @param {number} km */
export const distanceText = (km) => (km < 1 ? `${number(1000 * km)} m` : `${number(km, km < 100 && km % 1 ? 1 : 0)} km`);
