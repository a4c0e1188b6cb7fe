// The mouse, fingers and keys: they move the camera, or work a tool.

/** @import { Ground } from "./ground.js" */
/** @import { Motion, Step } from "./motion.js" */
/** @import { Pixel, Tool } from "./types.js" */
import { prefersStill } from "./dom.js";
import { DEGREE, wrapped } from "./vectors.js";

const TAP_PIXELS = 6;
const DEGREES_PER_PIXEL = 0.3; // of a drag that turns or tilts
const TWIST_DEGREES = 12; // that two fingers turn before the globe does
const FLICK_MS = 110; // a released drag glides on for this long at its last speed
const MIDDLE_BUTTON = 1, RIGHT_BUTTON = 2;
export const ZOOM_STEP = 0.4;

/** @type {Record<string, Partial<Step>>} */
const KEYS = {
  ArrowLeft: { right: 40 }, ArrowRight: { right: -40 }, ArrowUp: { down: 40 }, ArrowDown: { down: -40 },
  "+": { zoom: ZOOM_STEP / 2 }, "=": { zoom: ZOOM_STEP / 2 }, "-": { zoom: -ZOOM_STEP / 2 },
};
/** @type {Record<string, Partial<Step>>} */
const SHIFTED_KEYS = {
  ArrowLeft: { heading: -5 }, ArrowRight: { heading: 5 }, ArrowUp: { tilt: 5 }, ArrowDown: { tilt: -5 },
};

/**
 * @typedef {object} Listener
 * @property {() => Tool | null} tool
 * @property {(pixel: Pixel | null, byKeys?: boolean) => void} hover
 * @property {(pixel: Pixel) => void} tap
 */

export class Gestures {
  #canvas; #ground; #motion; #listener;
  /** @type {Map<number, Pixel>} */
  #pointers = new Map();
  /** What the pointers that are down do. Two fingers are "undecided" until they show a pinch or a tilt. */
  #mode = /** @type {"pan" | "orbit" | "tool" | "undecided" | "pinch" | "tilt"} */ ("pan");
  /** Where the pointers were when the last came down. @type {Pixel[]} */
  #starts = [];
  #travel = 0;
  #isTwisting = false;
  #isSpaceDown = false;
  #flick = { right: 0, down: 0, ms: 0 };
  /** Of the ground that is held. */
  #height = 0;

  /** @param {HTMLCanvasElement} canvas @param {Ground} ground @param {Motion} motion @param {Listener} listener */
  constructor(canvas, ground, motion, listener) {
    this.#canvas = canvas;
    this.#ground = ground;
    this.#motion = motion;
    this.#listener = listener;
    canvas.addEventListener("pointerdown", (event) => this.#down(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#up(event));
    canvas.addEventListener("pointercancel", (event) => this.#drop(event));
    canvas.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && listener.hover(null));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    addEventListener("keydown", (event) => this.#key(event));
    for (const type of ["keyup", "blur"]) addEventListener(type, () => (this.#isSpaceDown = false));
  }

  get isDragging() {
    return this.#pointers.size > 0 && this.#travel >= TAP_PIXELS;
  }

  /** @param {MouseEvent} event @returns {Pixel} */
  #pixelOf(event) {
    const { left, top } = this.#canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** @param {PointerEvent} event */
  #down(event) {
    const pixel = this.#pixelOf(event), tool = this.#listener.tool();
    this.#canvas.setPointerCapture(event.pointerId);
    this.#motion.stop();
    if (this.#mode === "tool") tool?.cancel?.();
    this.#pointers.set(event.pointerId, pixel);
    this.#starts = [...this.#pointers.values()];
    this.#height = this.#ground.heightUnder(pixel);
    this.#travel = this.#pointers.size > 1 || event.button ? Infinity : 0;
    this.#isTwisting = false;
    this.#flick = { right: 0, down: 0, ms: event.timeStamp };
    // With a tool, two fingers are the only way to pan, so they never tilt.
    if (this.#pointers.size > 1) this.#mode = tool?.down ? "pinch" : "undecided";
    else if (event.button === RIGHT_BUTTON || event.ctrlKey) this.#mode = "orbit";
    else if (event.button === MIDDLE_BUTTON || this.#isSpaceDown) this.#mode = "pan";
    else this.#mode = tool?.down?.(this.#ground.placeAt(pixel), event) ? "tool" : "pan";
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const from = this.#pointers.get(event.pointerId), to = this.#pixelOf(event);
    if (from) {
      const right = to[0] - from[0], down = to[1] - from[1];
      const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
      this.#pointers.set(event.pointerId, to);
      this.#travel += Math.hypot(right, down);
      if (other) this.#twoFingers(from, to, other);
      else if (this.#mode === "tool") this.#listener.tool()?.move?.(this.#ground.placeAt(to), event);
      else if (this.#mode === "orbit") this.#motion.step({ heading: right * DEGREES_PER_PIXEL, tilt: -down * DEGREES_PER_PIXEL });
      else this.#motion.carry(from, to, 1, this.#height);
      const share = FLICK_MS / Math.max(event.timeStamp - this.#flick.ms, 8);
      this.#flick = { right: right * share, down: down * share, ms: event.timeStamp };
    }
    if (event.pointerType !== "touch") this.#listener.hover(to);
  }

  /** One finger has moved, and `other` has not. @param {Pixel} from @param {Pixel} to @param {Pixel} other */
  #twoFingers(from, to, other) {
    const now = [...this.#pointers.values()], [a, b] = this.#starts;
    if (this.#mode === "undecided") {
      const shifts = [a, b].map(([x, y], k) => [now[k][0] - x, now[k][1] - y]);
      if (Math.hypot(...shifts.flat()) < 3 * TAP_PIXELS) return;
      const isVertical = shifts.every(([right, down]) => Math.abs(down) > 2 * Math.abs(right));
      this.#mode = isVertical && shifts[0][1] * shifts[1][1] > 0 ? "tilt" : "pinch";
      if (this.#mode === "pinch") return this.#pinch(a, b, now[0], now[1]);
    }
    if (this.#mode === "tilt") return this.#motion.step({ tilt: ((from[1] - to[1]) * DEGREES_PER_PIXEL) / 2 });
    this.#pinch(from, other, to, other);
    this.#isTwisting ||= Math.abs(wrapped(bearing(now[0], now[1]) - bearing(a, b))) > TWIST_DEGREES;
    if (this.#isTwisting) this.#motion.step({ heading: wrapped(bearing(from, other) - bearing(to, other)) });
  }

  /** Two fingers go from `a` and `b` to `c` and `d`. @param {Pixel} a @param {Pixel} b @param {Pixel} c @param {Pixel} d */
  #pinch(a, b, c, d) {
    this.#motion.carry(halfway(a, b), halfway(c, d), span(c, d) / span(a, b), this.#height);
  }

  /** @param {PointerEvent} event */
  #up(event) {
    if (!this.#pointers.delete(event.pointerId)) return;
    const pixel = this.#pixelOf(event), { ms, ...flick } = this.#flick;
    if (this.#mode === "tool") this.#listener.tool()?.up?.(this.#ground.placeAt(pixel), event);
    else if (this.#travel < TAP_PIXELS) this.#listener.tap(pixel);
    else if (this.#mode === "pan" && event.timeStamp - ms < 50 && !prefersStill()) this.#motion.glide(flick);
    this.#mode = "pan";
    if (event.pointerType !== "touch") this.#listener.hover(pixel);
  }

  /** @param {PointerEvent} event */
  #drop(event) {
    this.#pointers.delete(event.pointerId);
    if (this.#mode === "tool") this.#listener.tool()?.cancel?.();
    this.#mode = "pan";
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    // A touchpad's pinch comes as small steps with the control key, and some wheels count lines.
    const pixel = this.#pixelOf(event), rate = event.deltaMode ? 0.06 : event.ctrlKey ? 0.008 : 0.002;
    this.#motion.stop();
    this.#motion.carry(pixel, pixel, Math.exp(-rate * event.deltaY), this.#ground.heightUnder(pixel));
    this.#listener.hover(pixel);
  }

  /** Keys reach the globe unless a control has the focus. @param {KeyboardEvent} event */
  #key(event) {
    const [focus] = event.composedPath(), isOurs = focus === this.#canvas || focus === document.body;
    const isOnButton = focus instanceof HTMLButtonElement && focus.getRootNode() === this.#canvas.getRootNode();
    if (!(isOurs || isOnButton) || event.ctrlKey || event.metaKey || event.altKey) return;
    const step = (event.shiftKey && SHIFTED_KEYS[event.key]) || KEYS[event.key], { middle } = this.#ground.camera;
    if (step) {
      this.#motion.glide(step);
      this.#listener.hover(middle, true);
    } else if (isOurs && event.key === " ") {
      this.#isSpaceDown = true;
    } else if (isOurs && event.key === "Enter") {
      const tool = this.#listener.tool(), place = this.#ground.placeAt(middle);
      if (tool?.down?.(place, event)) tool.up?.(place, event);
      else this.#listener.tap(middle);
    } else {
      return;
    }
    event.preventDefault();
  }
}

/** @type {(a: Pixel, b: Pixel) => Pixel} */
const halfway = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
/** @type {(a: Pixel, b: Pixel) => number} */
const span = (a, b) => Math.max(Math.hypot(a[0] - b[0], a[1] - b[1]), 1);
/** Clockwise, in degrees. @type {(a: Pixel, b: Pixel) => number} */
const bearing = (a, b) => Math.atan2(b[1] - a[1], b[0] - a[0]) / DEGREE;
