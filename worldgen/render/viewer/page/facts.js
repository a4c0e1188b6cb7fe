// What is at a place, from the cells round it. Heights are bilinear, as in `World.sample`, and they
// decide between land and water. Classes come from the nearest cell that agrees.

/** @import { Cells, Description } from "./types.js" */
import { weighted } from "./fields.js";

/** As in surface/zoom/surface.py. */
export const DRY = 0, SEA = 1, LAKE = 2, RIVER = 3;

/** @typedef {ReturnType<typeof factsOf>} Facts */

/** @param {Cells} cells @param {Description} about */
export function factsOf({ weights, ground, ...rest }, about) {
  const nearest = weights.map((_, k) => k).filter((k) => weights[k] > 1e-6).sort((a, b) => weights[b] - weights[a]);
  const bedM = weighted(ground.elevation, weights), onLand = nearest.filter((k) => ground.water[k] !== SEA);
  const isSea = !onLand.length || (onLand.length < nearest.length && bedM <= 0);
  // A lake ends where the ground rises above its surface.
  const cell = isSea ? null : (onLand.find((k) => ground.water[k] === DRY || ground.water_level[k] > bedM) ?? onLand[0]);
  const water = cell === null ? SEA : ground.water[cell];
  const iceM = water === DRY ? weighted(ground.ice_thickness, weights) : 0;
  const surfaceM = cell === null ? 0 : water === DRY ? bedM + iceM : Math.max(ground.water_level[cell], bedM);
  const classes = cell === null ? [] : Object.entries(about.classes).map(([name, { title, labels }]) =>
    ({ name, title, label: labels[ground[name][cell]] }));
  return { water, surfaceM, bedM, iceM, classes, ...rest };
}
