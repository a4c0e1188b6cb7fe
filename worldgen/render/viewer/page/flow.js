// Winds and currents as specks that drift with them and leave trails.

/** @import { Field } from "./fields.js" */
/** @import { Ground } from "./ground.js" */
/** @import { Pixel, Vector } from "./types.js" */
import { locate } from "./cube.js";
import { cleared, prefersStill } from "./dom.js";
import { length, normalised, plus } from "./vectors.js";

const PIXELS_PER_SPECK = 330, MAX_SPECKS = 3000;
const TRAIL_STEPS = 22, LIFE_STEPS = 110, STEP_MS = 33;
/** `pace` is the pixels of a step at 1 m/s. @type {Record<string, {pace: number, ink: string}>} */
const STYLES = { wind: { pace: 0.28, ink: "#14202c" }, current: { pace: 14, ink: "#ffffff" } };

export class Flow {
  #canvas; #ground;
  /** @type {{velocity: (point: Vector) => Vector, pace: number, ink: string} | null} */
  #shown = null;
  /** @type {{point: Vector | null, trail: Pixel[], age: number}[]} */
  #specks = [];
  #frame = 0;
  #lastStepMs = 0;

  /** @param {HTMLCanvasElement} canvas @param {Ground} ground */
  constructor(canvas, ground) {
    this.#canvas = canvas;
    this.#ground = ground;
  }

  /** @param {string} name @param {Field} field @param {number} month */
  show(name, field, month) {
    const parts = [0, 1, 2].map((part) => field.reader(month, part));
    const velocity = (/** @type {Vector} */ point) => {
      const site = locate(point);
      return parts.map((read) => read(...site));
    };
    this.#shown = { velocity, ...STYLES[name] };
    this.#canvas.hidden = false;
    this.restart();
  }

  hide() {
    this.#shown = null;
    this.#canvas.hidden = true;
  }

  restart() {
    this.#specks = [];
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame((now) => this.#animate(now));
  }

  /** @param {number} now */
  #animate(now) {
    if (!this.#shown) return;
    const { width, height } = this.#ground.camera, isNew = !this.#specks.length;
    if (isNew) {
      const count = Math.min(Math.ceil((width * height) / PIXELS_PER_SPECK), MAX_SPECKS);
      this.#specks = Array.from({ length: count }, () => ({ point: null, trail: [], age: 0 }));
    }
    if (isNew || now - this.#lastStepMs >= STEP_MS) {
      this.#lastStepMs = now;
      for (let step = 0; step < (isNew ? TRAIL_STEPS : 1); step++) this.#advance(this.#shown);
      this.#draw(this.#shown.ink);
    }
    if (!prefersStill()) this.#frame = requestAnimationFrame((next) => this.#animate(next));
  }

  /** @param {{velocity: (point: Vector) => Vector, pace: number}} flow */
  #advance({ velocity, pace }) {
    const { camera } = this.#ground, stride = pace / camera.pixelsPerRadian;
    for (const speck of this.#specks) {
      if (!speck.trail.length) {
        speck.point = camera.sphereAt([Math.random() * camera.width, Math.random() * camera.height], camera.lift);
        speck.age = Math.random() * LIFE_STEPS * 0.7;
      }
      const { point } = speck, pixel = point && speck.age++ < LIFE_STEPS && camera.project(point, camera.lift);
      const step = point && pixel && camera.shows(pixel) && velocity(point), isMoving = step && length(step) * pace > 0.02;
      if (isMoving) {
        speck.point = normalised(plus(point, step, stride));
        speck.trail.push(pixel);
      }
      if (!isMoving || speck.trail.length > TRAIL_STEPS) speck.trail.shift();
    }
  }

  /** @param {string} ink */
  #draw(ink) {
    const context = cleared(this.#canvas, this.#ground.camera);
    Object.assign(context, { strokeStyle: ink, globalAlpha: 0.3 });
    // Three passes, each shorter than the last, leave the head darkest.
    for (const share of [0, 0.45, 0.8]) {
      context.beginPath();
      for (const { trail } of this.#specks.filter((speck) => speck.trail.length > 1)) {
        const first = Math.floor(share * trail.length);
        context.moveTo(...trail[first]);
        for (let i = first + 4; i < trail.length; i += 4) context.lineTo(...trail[i]);
        context.lineTo(...trail[trail.length - 1]);
      }
      context.stroke();
    }
  }
}
