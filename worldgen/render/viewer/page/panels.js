// The controls, the legend, the status line, and the buttons and scale in the corner.

/** @import { Ground } from "./ground.js" */
/** @import { Motion } from "./motion.js" */
/** @import { Description, Legend } from "./types.js" */
import { byId, distanceText, element, number } from "./dom.js";
import { ZOOM_STEP } from "./gestures.js";

export const SWITCHES = /** @type {const} */ (["names", "clouds", "graticule"]);
const MANY_SWATCHES = 16; // more take two columns
const USUAL_TILT = 62; // degrees
const SCALE_PIXELS = 110; // the longest that the scale bar gets
const SMALL_WIDTH = 640, SMALL_HEIGHT = 480; // as in style.css

export class Panels {
  #root;
  /** @type {string[]} */
  #months = [];
  #isSmall = false;

  /** @param {ShadowRoot} root @param {Ground} ground @param {Motion} motion */
  constructor(root, { camera }, motion) {
    this.#root = root;
    this.layer = byId(root, "layer", HTMLSelectElement);
    this.month = byId(root, "month", HTMLInputElement);
    this.switches = Object.fromEntries(SWITCHES.map((id) => [id, byId(root, id, HTMLInputElement)]));
    const actions = {
      "zoom-in": () => motion.glide({ zoom: 2 * ZOOM_STEP }),
      "zoom-out": () => motion.glide({ zoom: -2 * ZOOM_STEP }),
      north: () => motion.fly({ heading: 0 }),
      tilt: () => motion.fly({ tilt: camera.view.tilt ? 0 : USUAL_TILT }),
    };
    for (const [id, act] of Object.entries(actions)) this.#part(id).addEventListener("click", act);
    for (const button of root.querySelectorAll(".fold")) {
      button.addEventListener("click", () => (button.ariaExpanded = String(button.ariaExpanded === "false")));
    }
    // A control that was worked by the pointer hands the arrow keys back to the globe.
    let byPointer = false;
    root.addEventListener("pointerdown", () => (byPointer = true));
    root.addEventListener("keydown", () => (byPointer = false));
    for (const type of ["change", "click"]) {
      root.addEventListener(type, ({ target }) => {
        const isDone = target instanceof Element && target.matches(type === "click" ? "button, [type=range]" : "select, [type=checkbox]");
        if (byPointer && isDone) this.#part("globe").focus({ preventScroll: true });
      });
    }
  }

  /** Offer a world's layers, and keep the chosen one if it has it. @param {Description} about @param {string} layer */
  offer(about, layer) {
    const names = Object.keys(about.layers);
    if (String(names) !== String([...this.layer.options].map((option) => option.value))) {
      this.layer.replaceChildren(...names.map((name) => new Option(about.layers[name].title, name)));
    }
    this.layer.value = names.includes(layer) ? layer : names[0];
    this.#months = about.months;
    this.#part("title").textContent = about.title;
    Object.assign(this.#part("warning"), { textContent: about.warning, hidden: !about.warning });
    /** @type {HTMLElement} */ (this.switches.clouds.parentElement).hidden = !about.air.density;
  }

  /** @param {boolean} hasMonths whether the layer does */
  showMonth(hasMonths) {
    this.month.disabled = !hasMonths;
    const name = this.#months[this.month.valueAsNumber - 1] ?? "Whole year";
    this.month.ariaValueText = name;
    this.#part("month-name").textContent = hasMonths ? name : "Same all year";
  }

  /** @param {Legend} legend */
  showLegend({ scales, swatches }) {
    const parts = scales.map(({ label, ticks, colours }) => {
      const bar = element("div", { className: "bar" });
      bar.style.background = `linear-gradient(90deg, ${colours.filter((_, i) => i % 5 === 0).map((colour) => `rgb(${colour})`)})`;
      const marks = ticks.map((tick) => element("span", {}, String(tick).replace("-", "−")));
      return element("div", { className: "scale" }, label, bar, element("div", { className: "ticks" }, ...marks));
    });
    const keys = element("div", { className: `swatches ${swatches.length > MANY_SWATCHES ? "many" : ""}` });
    keys.style.setProperty("--rows", String(Math.ceil(swatches.length / 2)));
    keys.append(...swatches.map(([label, colour, isLine]) => {
      const sample = element("i", { className: isLine ? "line" : "" });
      sample.style.background = colour;
      return element("div", {}, sample, label);
    }));
    this.#part("keys").replaceChildren(...parts, ...(swatches.length ? [keys] : []));
    this.#part("legend").hidden = !parts.length && !swatches.length;
  }

  /** The way north, and a scale that is true in the middle. @param {Ground} ground */
  showCamera({ camera, radiusKm, exaggeration }) {
    const { heading, tilt, zoom } = camera.view, kmPerPixel = radiusKm / camera.pixelsPerRadian;
    const longest = SCALE_PIXELS * kmPerPixel, decade = 10 ** Math.floor(Math.log10(longest));
    const km = decade * ([5, 2].find((digit) => digit * decade <= longest) ?? 1), bar = this.#part("distance");
    Object.assign(bar, { hidden: zoom < 2, textContent: distanceText(km) });
    bar.style.width = `${km / kmPerPixel}px`;
    const note = { hidden: exaggeration < 1.05, textContent: `Heights × ${number(exaggeration, 1)}` };
    Object.assign(this.#part("exaggeration"), note);
    this.#part("north").hidden = Math.abs(heading) < 0.5;
    this.#part("north").style.setProperty("--turn", `${-heading}deg`);
    this.#part("tilt").ariaPressed = String(tilt > 0);
  }

  /** A quiet sign that work goes on, or a problem in words. @param {{isBusy: boolean, problem: string}} status */
  showStatus({ isBusy, problem }) {
    this.#part("busy").hidden = !isBusy || Boolean(problem);
    const line = this.#part("problem");
    if (line.textContent !== problem) line.textContent = problem; // or a screen reader would repeat it
    line.hidden = !problem;
  }

  /** The left, top, right and bottom of each panel that stays in place. */
  boxes() {
    const { x, y } = this.#part("globe").getBoundingClientRect();
    const boxes = ["controls", "legend", "notes", "buttons"].map((id) => this.#part(id).getBoundingClientRect());
    return boxes.filter((box) => box.width).map(({ left, top, right, bottom }) => [left - x, top - y, right - x, bottom - y]);
  }

  /** In a small viewer the panels start folded. @param {number} width @param {number} height */
  fit(width, height) {
    const isSmall = width <= SMALL_WIDTH || height <= SMALL_HEIGHT;
    if (isSmall === this.#isSmall) return;
    this.#isSmall = isSmall;
    for (const button of this.#root.querySelectorAll(".fold")) button.ariaExpanded = String(!isSmall);
  }

  /** @param {string} id */
  #part(id) {
    return byId(this.#root, id, HTMLElement);
  }
}
