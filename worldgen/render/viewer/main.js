// Ties the controls to the globe. The address keeps the view, so that a bookmark returns to it.

const FLOWS = { wind: { pace: 0.28, ink: "#14202c" }, current: { pace: 14, ink: "#ffffff" } };
const OVERLAYS = ["clouds", "graticule"];

class Viewer {
  constructor(world, fields, globe) {
    // The readout tells of a pinned point, or else of the ground at `pointer`: a place in the window.
    Object.assign(this, { world, fields, globe, switches: {}, pinned: null, pointer: null, requests: 0 });
    const on = { move: () => this.moved(), hover: (place) => this.hover(place), tap: (point) => this.pin(point) };
    this.camera = new Camera(byId("globe"), on, world.server?.mostRadius);
    this.flow = new Flow(byId("flow"), this.camera);
    this.tiles = world.server && new Tiles(world.server, globe, () => this.redraw());
    byId("layer").append(...Object.entries(world.layers).map(([name, { title }]) => new Option(title, name)));
    for (const id of ["layer", "month"]) byId(id).addEventListener("input", () => this.showLayer());
    for (const id of OVERLAYS) byId(id).addEventListener("input", () => this.changed());
    byId("close").addEventListener("click", () => this.pin(null));
    byId("north").addEventListener("click", () => this.camera.look(this.camera.lat, this.camera.lon, this.camera.zoom, 0));
    addEventListener("keydown", (event) => event.key === "Escape" && this.pin(null));
    addEventListener("resize", () => this.moved());
    addEventListener("hashchange", () => this.readAddress());
  }

  readAddress() {
    const asked = new URLSearchParams(location.hash.slice(1)), [lat, lon] = this.world.view;
    const value = (name, usual) => (Number.isFinite(parseFloat(asked.get(name))) ? parseFloat(asked.get(name)) : usual);
    if (Object.hasOwn(this.world.layers, asked.get("layer"))) byId("layer").value = asked.get("layer");
    byId("month").value = value("month", 0);
    for (const id of OVERLAYS) byId(id).checked = value(id, 0) > 0;
    const pin = asked.get("pin")?.split("_").map(Number);
    this.pinned = pin?.length === 2 && pin.every(Number.isFinite) ? fromLatLon(...pin) : null;
    this.camera.look(value("lat", lat), value("lon", lon), value("zoom", 1), value("heading", 0));
    return this.showLayer();
  }

  // Browsers limit how often the address may change, so this waits for a pause.
  writeAddress() {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      const { lat, lon, zoom, heading } = this.camera, degrees = (angle) => angle.toFixed(this.decimals);
      const state = new URLSearchParams({ layer: byId("layer").value, month: byId("month").value });
      for (const id of OVERLAYS) if (byId(id).checked) state.set(id, 1);
      if (this.pinned) state.set("pin", toLatLon(this.pinned).map(degrees).join("_"));
      if (heading) state.set("heading", heading.toFixed(1));
      const view = new URLSearchParams({ lat: degrees(lat), lon: degrees(lon), zoom: zoom.toFixed(2) });
      history.replaceState(null, "", `#${state}&${view}`);
    }, 300);
  }

  // Of a degree, enough to tell pixels apart.
  get decimals() {
    return Math.max(Math.ceil(Math.log10(this.camera.radius * DEGREE)), 2);
  }

  moved() {
    this.flow.restart();
    this.changed();
  }

  changed() {
    this.showPlace();
    this.redraw();
    this.writeAddress();
  }

  // With no place, the keys are in use, and they point at the middle.
  hover(place) {
    this.pointer = place ?? "middle";
    this.showPlace();
  }

  pin(point) {
    Object.assign(this, { pinned: point, pointer: null });
    this.changed();
  }

  showPlace() {
    const { camera, world, pointer } = this, month = byId("month").valueAsNumber;
    const marked = this.pinned ?? (pointer === "middle" ? camera.axes[2] : null);
    const point = marked ?? (pointer && camera.groundAt(...pointer));
    showMarks(camera, marked && camera.placeOf(marked), world.radiusKm);
    byId("readout").classList.toggle("pinned", Boolean(marked));
    const show = (facts) => showReadout(world, point, this.decimals, facts, month);
    const url = point && this.placeAddress(point);
    show(point && (url && url === this.fetched?.url ? this.fetched.facts : factsAt(this.fields, point)));
    clearTimeout(this.rest);
    if (!url || url === this.fetched?.url) return;
    // Close up, the cells' values would not be those of the ground that is shown.
    this.rest = setTimeout(async () => {
      const answer = await askServer(url);
      if (!answer?.ok) return;
      this.fetched = { url, facts: await answer.json() };
      this.showPlace();
    }, 120);
  }

  placeAddress(point) {
    if (!(this.camera.radius >= this.world.server?.closeRadius)) return null;
    const [lat, lon] = toLatLon(point).map((degrees) => degrees.toFixed(5));
    const level = Math.round(Math.log2((2 * Math.PI * this.camera.radius) / TILE_PIXELS));
    return `globe/place?${new URLSearchParams({ lat, lon, level: Math.min(level, this.world.server.mostZoom) })}`;
  }

  async showLayer() {
    const name = byId("layer").value, month = byId("month").valueAsNumber;
    const layer = this.world.layers[name], request = ++this.requests;
    const scales = !month && layer.yearTotal ? [layer.yearTotal] : layer.scales;
    byId("month-name").textContent = this.world.months[month - 1] ?? "Whole year";
    this.showPlace();
    const { picture, velocity } = await this.colours(name, layer, month, scales[0]);
    if (request !== this.requests) return; // a later choice has overtaken this one
    this.globe.setTexture("colours", picture);
    this.switches = {
      natural: layer.natural, needsGround: layer.field || layer.flow, plainLand: layer.flow === "current",
    };
    this.flow.show(velocity, FLOWS[layer.flow]?.pace, FLOWS[layer.flow]?.ink);
    showLegend(scales, layer.swatches ?? []);
    this.shown = [name, month];
    this.changed();
  }

  async colours(name, layer, month, scale) {
    const { fields, world } = this;
    if (layer.field) {
      const read = fields[layer.field].reader(month), months = scale === layer.yearTotal ? 12 : 1;
      return { picture: colourMap((face, y, x) => months * read(face, y, x), scale) };
    }
    if (!layer.flow) return { picture: await pictureOf(world, month && layer.hasMonths ? `${name} ${month}` : name) };
    const [a, b, c] = [..."xyz"].map((axis) => fields[`${layer.flow}_${axis}`].reader(month));
    const speed = (face, y, x) => Math.sqrt(a(face, y, x) ** 2 + b(face, y, x) ** 2 + c(face, y, x) ** 2);
    const velocity = (point) => {
      const site = locate(point), aground = layer.flow === "current" && fields.elevation.cell(site) > 0;
      return aground ? null : [a(...site), b(...site), c(...site)];
    };
    return { picture: colourMap(speed, scale), velocity };
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      if (!this.shown) return;
      const [name, month] = this.shown;
      const patches = this.tiles?.patches(this.camera, name, this.world.layers[name].hasMonths && month) ?? [];
      const overlays = { showClouds: byId("clouds").checked, showGraticule: byId("graticule").checked };
      this.globe.draw(this.camera, { ...this.switches, ...overlays }, patches, this.switches.natural && this.world.star);
      byId("globe").dataset.shown = `${name} ${month}`;
      byId("globe").ariaBusy = Boolean(this.tiles?.missing.length);
    });
  }
}

async function start() {
  makeFoldable();
  const world = JSON.parse(byId("data").textContent), fields = {};
  const buffers = await Promise.all([world.mesh.vertices, world.mesh.indices].map(unpackBytes));
  const globe = new Globe(byId("globe"), world.shaders, ...buffers);
  await Promise.all([
    ...Object.keys(world.fields).map(async (name) => (fields[name] = await unpackField(world.fields[name]))),
    ...BACKDROPS.map(async (name) => globe.setTexture(name, await pictureOf(world, name))),
  ]);
  // A phone takes the graphics back from a page that it is not showing.
  byId("globe").addEventListener("webglcontextlost", (event) => event.preventDefault());
  byId("globe").addEventListener("webglcontextrestored", () => location.reload());
  await new Viewer(world, fields, globe).readAddress();
  byId("status").hidden = true;
}

function fail(error) {
  Object.assign(byId("status"), { textContent: error.message, hidden: false });
  console.error(error);
}

addEventListener("unhandledrejection", (event) => fail(event.reason));
start().catch(fail);
