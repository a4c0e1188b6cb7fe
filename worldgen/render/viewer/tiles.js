// The server's Web Mercator tiles, laid on the globe wherever its own picture would blur.

const TILE_PIXELS = 256;
const MERCATOR_LIMIT = Math.atan(Math.sinh(Math.PI));
const MOST_STRETCH = 1.5; // of a tile's pixels on the screen, before finer ones are wanted
const PROBE_PIXELS = 40; // between the places in the window at which we ask which tile is there
const MOST_KEPT = 400, MOST_AT_ONCE = 4;
const RETRY_MS = 3000;

// Once another server has this port, its world must not be mixed into ours: start again on it.
async function askServer(address) {
  const url = new URL(address, location);
  url.searchParams.set("session", document.querySelector("meta[name=session]").content);
  const answer = await fetch(url).catch(() => null);
  if (answer?.status === 409) location.reload();
  return answer;
}

class Tiles {
  // `server` is what the page was told of it.
  constructor(server, globe, onLoad) {
    Object.assign(this, { server, globe, onLoad, kept: new Map(), asked: new Set(), missing: [] });
  }

  // The patches to draw, coarsest first. What is still missing is fetched meanwhile.
  patches(camera, layer, month) {
    const address = ([z, x, y]) => `tiles/${layer}/${z}/${x}/${y}.png${month ? `?month=${month}` : ""}`;
    const above = ([z, x, y], levels) => [z - levels, x >> levels, y >> levels];
    const shown = new Map(), first = new Map(), then = new Map();
    for (const tile of this.inView(camera)) {
      const line = Array.from({ length: tile[0] - this.server.leastZoom + 1 }, (_, k) => above(tile, k));
      const best = line.findIndex((each) => this.kept.has(address(each)));
      if (best >= 0) shown.set(address(line[best]), line[best][0]);
      if (best !== 0) then.set(address(tile), tile);
      // A few coarse tiles fill the window at once.
      if (line[2] && (best < 0 || best > 3)) first.set(address(line[2]), line[2]);
    }
    this.missing = [...first, ...then];
    this.fetchNext();
    return [...shown].sort((a, b) => a[1] - b[1]).map(([url]) => {
      const patch = this.kept.get(url);
      this.kept.delete(url); // a Map keeps the order of setting, so the stalest comes first
      this.kept.set(url, patch);
      return patch;
    });
  }

  // Each tile as z, x and y, from the middle of the window outwards.
  inView(camera) {
    const { leastZoom, mostZoom, pictureWidth } = this.server, found = new Map();
    const perRadian = (camera.radius * Math.min(devicePixelRatio, 2)) / MOST_STRETCH;
    const steps = (side) => {
      const count = Math.ceil(side / PROBE_PIXELS);
      return Array.from({ length: count + 1 }, (_, k) => (k * side) / count);
    };
    for (const top of steps(innerHeight)) {
      for (const left of steps(innerWidth)) {
        const seen = camera.seenAt(left, top), needed = seen && 2 * Math.PI * perRadian * Math.sqrt(seen[2]);
        if (!seen || needed <= pictureWidth) continue;
        const [lat, lon] = toLatLon(combined(camera.axes, seen)).map((degrees) => degrees * DEGREE);
        if (Math.abs(lat) >= MERCATOR_LIMIT) continue;
        const z = clamp(Math.ceil(Math.log2((needed * Math.cos(lat)) / TILE_PIXELS)), leastZoom, mostZoom);
        const [x, y] = [lon, -Math.asinh(Math.tan(lat))].map(
          (part) => Math.floor((part / (2 * Math.PI) + 0.5) * 2 ** z) % 2 ** z);
        found.set(`${z} ${x} ${y}`, [Math.hypot(seen[0], seen[1]), [z, x, y]]);
      }
    }
    return [...found.values()].sort((a, b) => a[0] - b[0]).map(([, tile]) => tile);
  }

  fetchNext() {
    const waiting = this.missing.filter(([url]) => !this.asked.has(url));
    for (const [url, tile] of waiting.slice(0, MOST_AT_ONCE - this.asked.size)) this.load(url, tile);
  }

  async load(url, tile) {
    this.asked.add(url);
    try {
      this.kept.set(url, this.globe.makePatch(patchVertices(...tile), await fetchPicture(url)));
      for (const [stalest, patch] of this.kept) {
        if (this.kept.size <= MOST_KEPT) break;
        this.globe.dropPatch(patch);
        this.kept.delete(stalest);
      }
    } catch {
      // The server is busy or has stopped. The coarser picture stays meanwhile.
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    this.asked.delete(url);
    this.onLoad();
  }
}

// Rows of vertices: each a point on the sphere, and its place on the whole map.
function patchVertices(z, x, y) {
  const vertices = [];
  for (let row = 0; row <= PATCH_SEGMENTS; row++) {
    const lat = Math.atan(Math.sinh(Math.PI * (1 - (2 * (y + row / PATCH_SEGMENTS)) / 2 ** z))) / DEGREE;
    for (let column = 0; column <= PATCH_SEGMENTS; column++) {
      const across = (x + column / PATCH_SEGMENTS) / 2 ** z;
      vertices.push(...fromLatLon(lat, 360 * across - 180), across, 0.5 - lat / 180);
    }
  }
  return new Float32Array(vertices);
}
