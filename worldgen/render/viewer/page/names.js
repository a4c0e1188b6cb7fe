// A world's named features: which lie at a place, and which match a search.

/** @import { Field } from "./fields.js" */
/** @import { NameStyle, PackedFeature, PackedNames, Vector } from "./types.js" */
import { FACE_ANGLE, locate } from "./cube.js";
import { LAKE, SEA } from "./facts.js";
import { inflated, unpackField } from "./fields.js";
import { angleBetween, clamp, dot, fromLatLon, length, minus, plus } from "./vectors.js";

export const EM_PIXELS = 12;
const SPARSENESS = 1.6; // a globe names less than a printed map of its scale does
const TOWN_PIXELS_PER_RADIAN = 800; // from farther, towns leave the room to continents and seas
const NEAR_PIXELS = 9; // from the pointer to a peak, a town or a river
const MAX_CELL_PIXELS = 90; // beyond this, the zoom's rivers and shores stray from the grid's

/** @typedef {PackedFeature & {point: Vector, line?: Vector[], style: NameStyle, key: string}} Feature */

/** Without case or accents. @param {string} text */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** @type {(entry: PackedFeature, styles: PackedNames["styles"]) => Feature} */
const featureOf = (entry, styles) => ({
  ...entry,
  point: fromLatLon(...entry.place),
  line: entry.course?.map((place) => fromLatLon(...place)),
  style: styles[entry.kind],
  key: plain(entry.name),
});

/** @param {Feature} feature */
const importance = ({ style, size, isUsers }) => style.rank * (size || 0.01) * (isUsers ? 1e6 : 1);

/** @param {PackedNames} packed @param {number} cells the world's resolution */
export async function unpackNames(packed, cells) {
  const entries = /** @type {PackedFeature[]} */ (await inflated(packed.features).json());
  const all = entries.map((entry) => featureOf(entry, packed.styles));
  const areas = await Promise.all(packed.areas.map(async (area) =>
    ({ features: area.features.map((index) => all[index]), cells: await unpackField(area.cells) })));
  return new Names(all, areas, packed, FACE_ANGLE / cells);
}

export class Names {
  #areas; #styles; #cellAngle; #everywhere; #towns;

  /**
   * @param {Feature[]} features @param {{features: Feature[], cells: Field}[]} areas
   * @param {PackedNames} packed @param {number} cellAngle
   */
  constructor(features, areas, { inks, styles }, cellAngle) {
    this.#everywhere = features.toSorted((a, b) => importance(b) - importance(a));
    this.#towns = new Map(features.filter(({ style }) => style.isTown).map((town) => [town.name, town]));
    this.#areas = areas;
    this.#styles = styles;
    this.#cellAngle = cellAngle;
    /** From the most important. */
    this.features = this.#everywhere;
    this.inks = inks;
  }

  /** Move towns onto a close view's shores and banks, and add its villages. @param {PackedFeature[]} settlements */
  settle(settlements) {
    const villages = [];
    for (const entry of settlements) {
      const town = this.#towns.get(entry.name);
      if (town?.kind !== entry.kind) villages.push(featureOf(entry, this.#styles));
      else if (!town.isUsers) town.point = fromLatLon(...entry.place);
    }
    this.features = [...this.#everywhere, ...villages.sort((a, b) => b.size - a.size)];
  }

  /** How many times larger a feature appears than it must to be named. @param {Feature} feature @param {number} pixelsPerRadian */
  prominence({ size, style, line, kind, isUsers }, pixelsPerRadian) {
    const ratio = size && style.least ? (size * pixelsPerRadian) / (style.least * EM_PIXELS * SPARSENESS) : 1;
    if ((line || kind === "cape") && this.#cellAngle * pixelsPerRadian > MAX_CELL_PIXELS) return 0;
    if (isUsers) return Math.max(ratio, 1);
    return style.isTown && pixelsPerRadian < TOWN_PIXELS_PER_RADIAN ? 0 : ratio;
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
