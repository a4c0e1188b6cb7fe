// One labelled control for a config key or an export's option, chosen by what the value may be.

import { box, iconButton, make, message, titled } from "./dom.js";

/** @import { Spec, Value } from "./server.js" */

/** The unit in which a name ends. A longer ending comes before any that it ends in. */
const UNITS = {
  _w_m2: "W/m²",
  _m_s2: "m/s²",
  _m3_s: "m³/s",
  _cm_yr: "cm/yr",
  _km: "km",
  _deg: "°",
  _ppm: "ppm",
  _bar: "bar",
  _myr: "Myr",
  _gyr: "Gyr",
  _days: "days",
  _h: "h",
  _k: "K",
  _m: "m",
};
const STEPS = 200;
const WIDE_RANGE = 20; // in usual values
const FINE_BAND = 0.15; // of the usual value

/**
 * A slider over a wide range is stretched round the usual value, so that small changes are easy too.
 * @param {Spec} spec
 */
function scaleOf({ low, high, usual, type }) {
  const [least, most, middle] = [Number(low), Number(high), Number(usual)];
  const band = FINE_BAND * middle;
  const isWide = middle > 0 && most - least > WIDE_RANGE * middle;
  /** @type {(value: number) => number} */
  const bend = isWide ? (value) => Math.asinh((value - middle) / band) : (value) => value;
  const [start, span] = [bend(least), bend(most) - bend(least)];
  return {
    steps: type === "int" && !isWide ? Math.min(most - least, STEPS) : STEPS,
    share: (/** @type {number} */ value) => (bend(value) - start) / span,
    value(/** @type {number} */ share) {
      const bent = start + share * span;
      const value = isWide ? middle + band * Math.sinh(bent) : bent;
      const round = type === "int" ? Math.round(value) : Number(value.toPrecision(3));
      return share === 0 ? least : Math.min(Math.max(round, least), most);
    },
  };
}

/**
 * @typedef {object} Look
 * @property {string} [label] in place of one made from the name
 * @property {string} [unit]
 * @property {boolean} [slider]
 * @property {boolean} [resets] whether a button gives the value back
 * @property {string} [blank] what no value means
 */

export class Control {
  /** @type {HTMLInputElement | null} */
  #slider = null;
  /** Counts the grabs of the slider. */
  gesture = "";

  /**
   * @param {string} name
   * @param {Spec} spec
   * @param {(value: Value | null, isDragged: boolean) => void} onchange null stands for no value
   * @param {Look} look
   */
  constructor(name, spec, onchange, look = {}) {
    const [ending, unit] = Object.entries(spec.type === "bool" ? {} : UNITS).find(([end]) => name.endsWith(end)) ?? [
      "",
      look.unit,
    ];
    this.label = look.label ?? titled(name.slice(name.indexOf(".") + 1, name.length - ending.length));
    this.spec = spec;
    this.message = message();
    this.input = this.#makeInput(look.blank);
    Object.assign(this.input, { name, onchange: () => onchange(this.value, false) });
    this.reset = iconButton("reset", `Reset ${this.label}`, () => onchange(null, false));
    this.reset.hidden = true;
    const label = make("label", { htmlFor: (this.input.id = crypto.randomUUID()) }, this.label);
    const field = box("field", this.input, unit && make("span", { className: "unit" }, unit));
    this.element = box(`control ${spec.choices.length ? "choice" : spec.type}`, label, look.resets && this.reset, field);
    this.element.title = spec.help;
    this.input.ariaDescription = spec.help;
    if (look.slider && spec.low !== null && spec.high !== null) this.element.append(this.#makeSlider(onchange));
    this.element.append(this.message);
  }

  /** A number is passed on as typed if it is not plain, for the server to read or to refuse. */
  get value() {
    if (this.spec.type === "bool") return /** @type {HTMLInputElement} */ (this.input).checked;
    const text = this.input.value.trim();
    return this.spec.type !== "str" && /^-?\d{0,15}\.?\d+$/.test(text) && text.length < 16 ? Number(text) : text || null;
  }

  /** @param {Value | null} value */
  set value(value) {
    if (this.spec.type === "bool") Object.assign(this.input, { checked: Boolean(value) });
    else this.input.value = String(value ?? "");
    if (!this.#slider) return;
    const scale = scaleOf(this.spec);
    const slider = this.#slider;
    // Where several notches round to one value, the keys must still be able to pass them.
    if (scale.value(slider.valueAsNumber / scale.steps) !== value) {
      slider.valueAsNumber = scale.steps * scale.share(Number(value ?? this.spec.low));
    }
    slider.ariaValueText = this.input.value;
    slider.style.setProperty("--share", `${(100 * slider.valueAsNumber) / scale.steps}%`);
  }

  /** Greys the control, and says why. @param {string | undefined} reason */
  set idle(reason) {
    for (const each of [this.input, this.#slider]) if (each) each.disabled = Boolean(reason);
    this.element.classList.toggle("idle", Boolean(reason));
    this.element.title = reason ? `No effect on this world: ${reason}.` : this.spec.help;
  }

  /** @param {string} [blank] */
  #makeInput(blank) {
    const { choices, type } = this.spec;
    if (choices.length) {
      const options = choices.map((choice) => new Option(titled(choice), choice));
      return make("select", {}, blank ? new Option(blank, "") : null, ...options);
    }
    if (type === "bool") return make("input", { type: "checkbox" });
    const inputMode = type === "str" || Number(this.spec.low) < 0 ? "text" : "decimal";
    return make("input", { inputMode, placeholder: blank ?? "", autocomplete: "off", spellcheck: false });
  }

  /** @param {(value: Value, isDragged: boolean) => void} onchange */
  #makeSlider(onchange) {
    const slider = make("input", { type: "range", min: "0", max: String(scaleOf(this.spec).steps), ariaLabel: this.label });
    const slide = (/** @type {boolean} */ isDragged) => {
      const value = scaleOf(this.spec).value(slider.valueAsNumber / Number(slider.max));
      this.value = value;
      onchange(value, isDragged);
    };
    const grab = () => (this.gesture = crypto.randomUUID());
    this.input.addEventListener("input", () => (this.gesture = ""));
    this.reset.addEventListener("click", () => (this.gesture = ""), { capture: true });
    Object.assign(slider, { oninput: () => slide(true), onchange: () => slide(false), onpointerdown: grab, onfocus: grab });
    return (this.#slider = slider);
  }
}
