// A world that the page itself holds, as `worldgen view` writes it.

/** @import { Description, Legend, PackedField, PackedNames, Scale, World } from "./types.js" */
/** @import { Reader } from "./fields.js" */
import { locate } from "./cube.js";
import { SEA } from "./facts.js";
import { MONTHS, bilinear, fromBase64, unpackField, weighted } from "./fields.js";
import { HEIGHTS_SIDE } from "./terrain.js";
import { clamp } from "./vectors.js";

/**
 * @param {object} data
 * @param {Description} data.about
 * @param {Record<string, string>} data.pictures WebP files, by "NAME/FACE"
 * @param {Record<string, PackedField>} data.fields
 * @param {Record<string, Legend>} data.legends
 * @param {PackedNames} data.names
 * @returns {Promise<World>}
 */
export async function embeddedWorld({ about, pictures, fields: packed, legends, names }) {
  const unpacked = await Promise.all(Object.values(packed).map(unpackField));
  const fields = Object.fromEntries(Object.keys(packed).map((name, k) => [name, unpacked[k]]));
  const groundNames = ["elevation", "water", "water_level", "ice_thickness", ...Object.keys(about.classes)];

  /** @type {(name: string, face: number) => Promise<ImageBitmap>} */
  const stored = (name, face) => createImageBitmap(new Blob([fromBase64(pictures[`${name}/${face}`])]));
  /** @type {(layer: string, month: number) => Legend} */
  const legend = (layer, month) => (month && legends[`${layer} monthly`]) || legends[layer];

  /** @type {(layer: string, month: number) => Reader} */
  function chartedValues(layer, month) {
    const { flow } = about.layers[layer];
    if (flow) {
      const [a, b, c] = [0, 1, 2].map((part) => fields[flow].reader(month, part));
      return (face, y, x) => Math.sqrt(a(face, y, x) ** 2 + b(face, y, x) ** 2 + c(face, y, x) ** 2);
    }
    const read = fields[layer].reader(month), isTotal = layer === "precipitation" && !month;
    return isTotal ? (face, y, x) => MONTHS * read(face, y, x) : read;
  }

  const [bed, water, level, ice] = groundNames.slice(0, 4).map((name) => fields[name].mean(0, 1));
  const surfaces = bed.map((metres, i) => (water[i] === SEA ? 0 : level[i] || metres + ice[i]));
  const surfaceAt = bilinear(surfaces, fields.elevation.n);

  return {
    about,
    async picture(layer, month, { face }) {
      const name = month ? `${layer} ${month}` : layer;
      if (`${name}/${face}` in pictures) return stored(name, face);
      const shading = await stored("shading", face), land = layer === "currents" && (await stored("land", face));
      const pen = charted(chartedValues(layer, month), face, shading.width, legend(layer, month).scales[0]);
      pen.globalCompositeOperation = "lighten";
      if (land) pen.drawImage(land, 0, 0);
      pen.globalCompositeOperation = "hard-light";
      pen.drawImage(shading, 0, 0);
      return createImageBitmap(pen.canvas);
    },
    async heights({ level: depth, face, y, x }) {
      const share = (/** @type {number} */ tile, /** @type {number} */ index) => (tile + index / (HEIGHTS_SIDE - 1)) / 2 ** depth;
      return Float32Array.from({ length: HEIGHTS_SIDE ** 2 }, (_, i) =>
        surfaceAt(face, share(y, Math.floor(i / HEIGHTS_SIDE)), share(x, i % HEIGHTS_SIDE)));
    },
    async cells(point) {
      const site = locate(point);
      const year = (/** @type {string} */ name) => Array.from({ length: MONTHS }, (_, month) => {
        const { values, weights } = fields[name].around(site, month);
        return weighted(values, weights);
      });
      return {
        weights: fields.elevation.around(site).weights,
        ground: Object.fromEntries(groundNames.map((name) => [name, fields[name].around(site).values])),
        temperature: year("temperature"),
        precipitation: year("precipitation"),
        isRough: fields.elevation.n < about.cells,
      };
    },
    legend: async (layer, month) => legend(layer, month),
    flow: async (name) => packed[name],
    names: async () => names,
  };
}

/** A canvas with one face on a colour scale. @param {Reader} read @param {number} face @param {number} side @param {Scale} scale */
function charted(read, face, side, { ticks, colours }) {
  const picture = new ImageData(side, side), last = ticks.length - 1;
  picture.data.fill(255);
  for (let i = 0; i < side * side; i++) {
    const value = read(face, Math.floor(i / side) / (side - 1), (i % side) / (side - 1));
    let k = 0;
    while (k < last - 1 && value > ticks[k + 1]) k++;
    const place = (k + clamp((value - ticks[k]) / (ticks[k + 1] - ticks[k]), 0, 1)) / last;
    const colour = colours[Math.round(place * (colours.length - 1))];
    for (let channel = 0; channel < 3; channel++) picture.data[4 * i + channel] = colour[channel];
  }
  const canvas = new OffscreenCanvas(side, side);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  pen.putImageData(picture, 0, 0);
  return pen;
}
