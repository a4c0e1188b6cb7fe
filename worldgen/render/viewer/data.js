// The world's arrays and pictures, as packing.py wrote them.

const DEGREE = Math.PI / 180;
const MAP_WIDTH = 1024; // of the pictures that are coloured here

function fromBase64(text) {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

function unpackBytes(text) {
  const stream = new Blob([fromBase64(text)]).stream();
  return new Response(stream.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

// A file holds its pictures, and a served page asks for each when it is needed.
function pictureOf({ pictures }, name) {
  if (!pictures) return fetchPicture(`globe/pictures/${encodeURIComponent(name)}.webp`);
  return createImageBitmap(new Blob([fromBase64(pictures[name])], { type: "image/webp" }));
}

async function fetchPicture(url) {
  const answer = await askServer(url);
  if (!answer?.ok) throw new Error("The server does not answer. Start worldgen serve, and reload this page.");
  return createImageBitmap(await answer.blob());
}

async function unpackField({ n, step, bytes }) {
  const planes = new Uint8Array(await unpackBytes(bytes));
  const values = new Int16Array(planes.length / 2), size = 6 * (n + 2) ** 2;
  for (let first = 0; first < values.length; first += size) {
    let sum = 0;
    for (let i = first; i < first + size; i++) {
      const folded = planes[i] | (planes[i + values.length] << 8);
      sum = (sum + ((folded >> 1) ^ -(folded & 1))) | 0;
      values[i] = sum + (first ? values[i - size] : 0);
    }
  }
  return new Field(n, step, values);
}

// Layers of six cube faces, each inside a halo of one cell.
class Field {
  constructor(n, step, values) {
    Object.assign(this, { n, step, values, size: 6 * (n + 2) ** 2 });
  }

  // The value in the cell that holds a site.
  cell([face, y, x], layer = 0) {
    const { n } = this, index = (share) => Math.min(Math.floor(share * n), n - 1) + 1;
    return this.step * this.values[layer * this.size + (face * (n + 2) + index(y)) * (n + 2) + index(x)];
  }

  // A function that reads a month from 1 to 12, or with 0 the year's mean, bilinearly.
  reader(month) {
    const { n, size } = this, side = n + 2, cells = new Float32Array(size);
    const [first, count] = month ? [month - 1, 1] : [0, 12];
    for (let layer = first; layer < first + count; layer++) {
      for (let i = 0; i < size; i++) cells[i] += (this.values[layer * size + i] * this.step) / count;
    }
    return (face, y, x) => {
      const row = y * n + 0.5, column = x * n + 0.5, down = row % 1, right = column % 1;
      const i = (face * side + Math.floor(row)) * side + Math.floor(column);
      const upper = cells[i] + (cells[i + 1] - cells[i]) * right;
      const lower = cells[i + side] + (cells[i + side + 1] - cells[i + side]) * right;
      return upper + (lower - upper) * down;
    };
  }
}

// What the readout tells of a point. The server's answer for a close view has the same form.
function factsAt(fields, point) {
  const site = locate(point), year = (field) => Array.from({ length: 12 }, (_, month) => field.cell(site, month));
  const [height, koppen, biome] = [fields.elevation, fields.koppen, fields.biome].map((field) => field.cell(site));
  return { height, koppen, biome, warmth: year(fields.temperature), rain: year(fields.precipitation) };
}

function fromLatLon(lat, lon) {
  const out = Math.cos(lat * DEGREE);
  return [out * Math.cos(lon * DEGREE), out * Math.sin(lon * DEGREE), Math.sin(lat * DEGREE)];
}

function toLatLon([x, y, z]) {
  return [Math.atan2(z, Math.hypot(x, y)) / DEGREE, Math.atan2(y, x) / DEGREE];
}

// A point's face, and its y and x from 0 to 1 across it, as in sphere/grid.py.
function locate([x, y, z]) {
  const site = (face, depth, down, right) =>
    [face, 0.5 + Math.atan(down / depth) / (Math.PI / 2), 0.5 + Math.atan(right / depth) / (Math.PI / 2)];
  if (Math.abs(z) > Math.max(Math.abs(x), Math.abs(y))) return z > 0 ? site(4, z, x, y) : site(5, -z, -x, y);
  if (Math.abs(x) >= Math.abs(y)) return x > 0 ? site(0, x, -z, y) : site(2, -x, -z, -y);
  return y > 0 ? site(1, y, -z, -x) : site(3, -y, -z, x);
}

let mapSites;

function locateMap() {
  const sites = new Float32Array(1.5 * MAP_WIDTH ** 2), pixel = 360 / MAP_WIDTH;
  for (let i = 0; i < sites.length / 3; i++) {
    const lat = 90 - (Math.floor(i / MAP_WIDTH) + 0.5) * pixel;
    sites.set(locate(fromLatLon(lat, ((i % MAP_WIDTH) + 0.5) * pixel - 180)), 3 * i);
  }
  return sites;
}

// An equirectangular picture of `read` on a colour scale.
function colourMap(read, { ticks, colours }) {
  mapSites ??= locateMap();
  const picture = new ImageData(MAP_WIDTH, MAP_WIDTH / 2), last = ticks.length - 1;
  picture.data.fill(255);
  for (let i = 0; i < mapSites.length / 3; i++) {
    const value = read(mapSites[3 * i], mapSites[3 * i + 1], mapSites[3 * i + 2]);
    let k = 0;
    while (k < last - 1 && value > ticks[k + 1]) k++;
    const place = (k + clamp((value - ticks[k]) / (ticks[k + 1] - ticks[k]), 0, 1)) / last;
    const colour = colours[Math.round(place * (colours.length - 1))];
    for (let channel = 0; channel < 3; channel++) picture.data[4 * i + channel] = colour[channel];
  }
  return picture;
}

function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

// The sum of some vectors, each times its weight.
function combined(vectors, weights) {
  return [0, 1, 2].map((k) => vectors.reduce((sum, vector, i) => sum + vector[k] * weights[i], 0));
}

function dot(a, b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
