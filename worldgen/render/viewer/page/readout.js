// The panel that tells of a place: the one that is marked, or else the one under the pointer.

/** @import { Facts } from "./facts.js" */
/** @import { Ground } from "./ground.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Vector } from "./types.js" */
import { drawChart } from "./chart.js";
import { byId, element, number } from "./dom.js";
import { DRY, LAKE, SEA, factsOf } from "./facts.js";
import { DEGREE, toLatLon } from "./vectors.js";

/** Of a degree, enough to tell pixels apart. @param {number} pixelsPerRadian */
export const decimalsFor = (pixelsPerRadian) => Math.max(Math.ceil(Math.log10(pixelsPerRadian * DEGREE)), 2);

/** @param {Vector} point @param {number} decimals */
export function coordinatesText(point, decimals) {
  return toLatLon(point).map((angle, k) => `${number(Math.abs(angle), decimals)}°${["NS", "EW"][k][Number(angle < 0)]}`).join(", ");
}

/** @typedef {{scene: Scene, point: Vector, level: number, month: number}} Question */

export class Readout {
  #root; #ground; #panel;
  /** @type {Question | null} */
  #wanted = null;
  /** @type {{question: Question, facts: Facts} | null} */
  #answer = null;
  #isAsking = false;

  /** @param {ShadowRoot} root @param {Ground} ground */
  constructor(root, ground) {
    this.#root = root;
    this.#ground = ground;
    this.#panel = byId(root, "readout", HTMLElement);
  }

  /** One question is out at a time. A place and its facts appear together. @param {Question | null} question */
  async show(question) {
    this.#wanted = question;
    if (!question) this.#panel.hidden = true;
    if (this.#isAsking) return;
    this.#isAsking = true;
    while (this.#wanted && !isSame(this.#wanted, this.#answer?.question)) {
      const asked = this.#wanted, { scene } = asked;
      this.#panel.ariaBusy = "true";
      const cells = await scene.attempt((signal) => scene.world.cells(asked.point, asked.level, signal));
      if (!cells && isSame(asked, this.#wanted)) break;
      this.#answer = cells ? { question: asked, facts: factsOf(cells, scene.world.about) } : null;
      this.#draw();
    }
    this.#draw();
    this.#panel.ariaBusy = "false";
    this.#isAsking = false;
  }

  #draw() {
    if (!this.#wanted || !this.#answer) return;
    const { question: { scene, point }, facts } = this.#answer, { month } = this.#wanted, { about } = scene.world;
    const scale = this.#ground.pixelsPerRadianAt(point), root = this.#root;
    const [first, ...others] = scene.names?.at(point, scale, about.hasSeas ? facts.water : undefined) ?? [];
    byId(root, "name", HTMLElement).textContent = first?.name ?? "";
    byId(root, "within", HTMLElement).textContent = others.map((feature) => feature.name).join(" · ");
    byId(root, "place", HTMLElement).textContent = coordinatesText(point, decimalsFor(scale));

    const sum = (/** @type {number[]} */ values) => values.reduce((total, value) => total + value);
    const { temperature, precipitation } = facts, when = month && `in ${about.months[month - 1].slice(0, 3)}`;
    const rows = [
      ...(first?.population ? [["population", "People", number(first.population)]] : []),
      ...(first?.heightM && Math.abs(first.heightM - facts.bedM) >= 1 ? [["summit", "Summit", `${number(first.heightM)} m`]] : []),
      ...heightRows(facts).map(([id, title, metres]) => [id, title, `${facts.isRough ? "≈ " : ""}${number(metres)} m`]),
      ...facts.classes.map(({ name, title, label }) => [name, title, label]),
      ["temperature", "Temperature", `${number(when ? temperature[month - 1] : sum(temperature) / 12, 1)} °C ${when || "mean"}`],
    ];
    if (about.hasSeas) {
      const mm = when ? precipitation[month - 1] : sum(precipitation);
      rows.push(["precipitation", "Precipitation", `${number(mm)} mm ${when || "a year"}`]);
    }
    byId(root, "facts", HTMLElement).replaceChildren(...rows.flatMap(([id, title, text]) =>
      [element("dt", { className: id }, title), element("dd", { id }, text)]));
    this.#panel.hidden = false;
    this.#panel.classList.toggle("dry", !about.hasSeas);
    drawChart(byId(root, "chart", SVGSVGElement), about.months, temperature, precipitation, month);
  }
}

/** @type {(a: Question | null, b: Question | null | undefined) => boolean} */
const isSame = (a, b) => a?.scene === b?.scene && a?.level === b?.level && String(a?.point) === String(b?.point);

/** @param {Facts} facts @returns {[id: string, title: string, metres: number][]} */
function heightRows({ water, surfaceM, bedM, iceM }) {
  if (water === SEA) return [["depth", "Sea depth", Math.max(-bedM, 0)]];
  if (water !== DRY) {
    return [["height", `${water === LAKE ? "Lake" : "River"} surface`, surfaceM], ["depth", "Depth", surfaceM - bedM]];
  }
  if (iceM < 0.5) return [["height", "Height", bedM]];
  return [["height", "Ice surface", surfaceM], ["ice", "Ice thickness", iceM], ["bedrock", "Ground beneath", bedM]];
}
