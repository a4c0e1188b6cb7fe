// Ties the controls to the globe. The address keeps the view, so that a bookmark returns to it.

const FLOWS = { wind: { pace: 0.28, ink: "#14202c" }, current: { pace: 14, ink: "#ffffff" } };

class Viewer {
  constructor(world, fields, globe) {
    Object.assign(this, { world, fields, globe, switches: {}, point: null, requests: 0 });
    this.camera = new Camera(byId("globe"), () => this.moved(), (point) => this.pointAt(point));
    this.flow = new Flow(byId("flow"), this.camera);
    byId("layer").append(...Object.entries(world.layers).map(([name, { title }]) => new Option(title, name)));
    for (const id of ["layer", "month"]) byId(id).addEventListener("input", () => this.showLayer());
    for (const id of ["clouds", "graticule"]) byId(id).addEventListener("input", () => this.redraw());
    addEventListener("resize", () => this.moved());
    addEventListener("hashchange", () => this.readAddress());
  }

  readAddress() {
    const asked = new URLSearchParams(location.hash.slice(1)), [lat, lon] = this.world.view;
    const value = (name, usual) => (Number.isFinite(parseFloat(asked.get(name))) ? parseFloat(asked.get(name)) : usual);
    if (Object.hasOwn(this.world.layers, asked.get("layer"))) byId("layer").value = asked.get("layer");
    byId("month").value = value("month", 0);
    this.camera.look(value("lat", lat), value("lon", lon), value("zoom", 1));
    return this.showLayer();
  }

  // Browsers limit how often the address may change, so this waits for a pause.
  writeAddress() {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      const [lat, lon, zoom] = ["lat", "lon", "zoom"].map((name) => this.camera[name].toFixed(2));
      const state = { layer: byId("layer").value, month: byId("month").value, lat, lon, zoom };
      history.replaceState(null, "", `#${new URLSearchParams(state)}`);
    }, 300);
  }

  moved() {
    this.flow.restart();
    this.redraw();
    this.writeAddress();
  }

  pointAt(point) {
    this.point = point;
    showReadout(this.world, this.fields, point, byId("month").valueAsNumber);
  }

  async showLayer() {
    const name = byId("layer").value, month = byId("month").valueAsNumber;
    const layer = this.world.layers[name], request = ++this.requests;
    const scales = !month && layer.yearTotal ? [layer.yearTotal] : layer.scales;
    byId("month-name").textContent = this.world.months[month - 1] ?? "Whole year";
    this.pointAt(this.point);
    const { picture, velocity } = await this.colours(name, layer, month, scales[0]);
    if (request !== this.requests) return; // a later choice has overtaken this one
    this.globe.setTexture("colours", picture);
    this.switches = {
      natural: layer.natural, needsGround: layer.field || layer.flow, plainLand: layer.flow === "current",
    };
    this.flow.show(velocity, FLOWS[layer.flow]?.pace, FLOWS[layer.flow]?.ink);
    showLegend(scales, layer.swatches ?? []);
    this.shown = `${name} ${month}`;
    this.redraw();
    this.writeAddress();
  }

  async colours(name, layer, month, scale) {
    const { fields, world: { pictures } } = this;
    if (layer.field) {
      const read = fields[layer.field].reader(month), months = scale === layer.yearTotal ? 12 : 1;
      return { picture: colourMap((face, y, x) => months * read(face, y, x), scale) };
    }
    if (!layer.flow) return { picture: await unpackPicture(pictures[`${name} ${month}`] ?? pictures[name]) };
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
      const overlays = { showClouds: byId("clouds").checked, showGraticule: byId("graticule").checked };
      this.globe.draw(this.camera, { ...this.switches, ...overlays });
      byId("globe").dataset.shown = this.shown;
    });
  }
}

async function start() {
  const world = JSON.parse(byId("data").textContent), fields = {};
  const buffers = await Promise.all([world.mesh.vertices, world.mesh.indices].map(unpackBytes));
  const globe = new Globe(byId("globe"), world.shaders, ...buffers);
  await Promise.all([
    ...Object.keys(world.fields).map(async (name) => (fields[name] = await unpackField(world.fields[name]))),
    ...TEXTURES.slice(1).map(async (name) => globe.setTexture(name, await unpackPicture(world.pictures[name]))),
  ]);
  // A phone takes the graphics back from a page that it is not showing.
  byId("globe").addEventListener("webglcontextlost", (event) => event.preventDefault());
  byId("globe").addEventListener("webglcontextrestored", () => location.reload());
  await new Viewer(world, fields, globe).readAddress();
  byId("status").hidden = true;
}

start().catch((error) => {
  byId("status").textContent = error.message;
  console.error(error);
});
