// A world's named features: which lie at a place, and which match a search.

/** @import { Field } from "./fields.js" */
/** @import { NameStyle, PackedFeature, PackedNames, Vector } from "./types.js" */
import { FACE_ANGLE, locate } from "./cube.js";
import { LAKE, SEA } from "./facts.js";
import { inflated, unpackField } from "./fields.js";
import { angleBetween, clamp, dot, fromLatLon, length, minus, plus } from "./vectors.js";

export const EM_PIXELS = 12;
const SPARSENESS = 1.6; // a globe names less than a printed map of its scale does
const NEAR_PIXELS = 9; // from the pointer to a peak, a town or a river
const MAX_CELL_PIXELS = 90; // beyond this, the zoom's rivers and shores stray from the grid's
const SETTLEMENTS = ["capital", "city", "town", "village"];

/** @typedef {PackedFeature & {point: Vector, line?: Vector[], style: NameStyle, isTown: boolean, key: string}} Feature */

/** Without case or accents. @param {string} text */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** @param {PackedNames} packed @param {number} cells the world's resolution */
export async function unpackNames({ features, areas, styles, inks }, cells) {
  const entries = /** @type {PackedFeature[]} */ (await inflated(features).json());
  const all = entries.map((entry) => ({
    ...entry,
    point: fromLatLon(...entry.place),
    line: entry.course?.map((place) => fromLatLon(...place)),
    style: styles[entry.kind],
    isTown: SETTLEMENTS.includes(entry.kind),
    key: plain(entry.name),
  }));
  const maps = await Promise.all(areas.map(async (area) =>
    ({ features: area.features.map((index) => all[index]), cells: await unpackField(area.cells) })));
  return new Names(all, maps, inks, FACE_ANGLE / cells);
}

export class Names {
  #areas; #cellAngle;

  /**
   * @param {Feature[]} features @param {{features: Feature[], cells: Field}[]} areas
   * @param {PackedNames["inks"]} inks @param {number} cellAngle
   */
  constructor(features, areas, inks, cellAngle) {
    const weight = (/** @type {Feature} */ { style, size, isUsers }) => style.rank * (size || 0.01) * (isUsers ? 1e6 : 1);
    /** From the most important. */
    this.features = features.toSorted((a, b) => weight(b) - weight(a));
    this.inks = inks;
    this.#areas = areas;
    this.#cellAngle = cellAngle;
  }

  /** How many times larger a feature appears than it must to be named. @param {Feature} feature @param {number} pixelsPerRadian */
  prominence({ size, style, line, kind }, pixelsPerRadian) {
    if ((line || kind === "cape") && this.#cellAngle * pixelsPerRadian > MAX_CELL_PIXELS) return 0;
    // A place that a user added has no size, and is always named.
    return size && style.least ? (size * pixelsPerRadian) / (style.least * EM_PIXELS * SPARSENESS) : 1;
  }

  /**
   * What lies at a point, from the smallest. It agrees with any `water` that was found there.
   * @param {Vector} point @param {number} pixelsPerRadian @param {number} [water]
   */
  at(point, pixelsPerRadian, water) {
    const site = locate(point), reach = NEAR_PIXELS / pixelsPerRadian;
    const near = this.features.filter((feature) =>
      !feature.hasArea && this.prominence(feature, pixelsPerRadian) >= 1 && isWithin(feature, point, reach));
    const agrees = (/** @type {Feature} */ { style, kind }) =>
      water === undefined || ((style.ink === "sea") === (water === SEA) && (kind !== "lake" || water === LAKE));
    const around = this.#areas.flatMap(({ features, cells }) => features[cells.nearest(site)] ?? []).filter(agrees);
    return [...near.slice(0, 1), ...around.sort((a, b) => a.size - b.size)];
  }

  /** Whole names first, then those with a word that begins so, then the rest. @param {string} text @param {number} count */
  search(text, count) {
    const wanted = plain(text);
    const misfit = (/** @type {Feature} */ { key }) => (key === wanted ? 0 : ` ${key}`.includes(` ${wanted}`) ? 1 : 2);
    return this.features.filter(({ key }) => key.includes(wanted)).sort((a, b) => misfit(a) - misfit(b)).slice(0, count);
  }
}

/** @param {Feature} feature @param {Vector} point @param {number} reach in radians */
function isWithin(feature, point, reach) {
  const { line } = feature, away = angleBetween(feature.point, point);
  if (!line || away > feature.size + reach) return away < reach;
  return line.slice(1).some((end, k) => {
    const span = minus(end, line[k]), share = clamp(dot(minus(point, line[k]), span) / dot(span, span), 0, 1);
    return length(minus(plus(line[k], span, share), point)) < reach;
  });
}
