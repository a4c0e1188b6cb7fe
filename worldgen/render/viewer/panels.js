// The legend, and the readout of a place with its yearly chart.

const byId = (id) => document.getElementById(id);

function number(value, decimals = 0) {
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return (Number(value.toFixed(decimals)) + 0).toLocaleString("en", digits).replace("-", "−");
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function shape(tag, attributes, text = "") {
  const made = document.createElementNS(byId("chart").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

function showLegend(scales, swatches) {
  const parts = scales.map(({ label, ticks, colours }) => {
    const stops = colours.filter((_, i) => i % 5 === 0).map((colour) => `rgb(${colour})`);
    const bar = element("div", { className: "bar", style: `background: linear-gradient(90deg, ${stops})` });
    const marks = ticks.map((tick) => element("span", {}, String(tick).replace("-", "−")));
    return element("div", { className: "scale" }, label, bar, element("div", { className: "ticks" }, ...marks));
  });
  const keys = swatches.map(([label, colour, isLine]) =>
    element("div", {}, element("i", { className: isLine ? "line" : "", style: `background: ${colour}` }), label));
  const style = `grid-template-rows: repeat(${Math.ceil(keys.length / 2)}, auto)`;
  if (keys.length) parts.push(element("div", { className: keys.length > 20 ? "swatches many" : "swatches", style }, ...keys));
  byId("legend").replaceChildren(...parts);
  byId("legend").hidden = !parts.length;
}

function showReadout(world, fields, point, month) {
  byId("readout").hidden = !point;
  if (!point) return;
  const site = locate(point), [lat, lon] = toLatLon(point);
  const year = (name) => world.months.map((_, index) => fields[name].cell(site, index));
  const warmth = year("temperature"), rain = year("precipitation");
  const total = (values) => values.reduce((sum, value) => sum + value);
  const koppen = fields.koppen.cell(site), when = month ? `in ${world.months[month - 1].slice(0, 3)}` : "a year";
  const texts = {
    place: `${number(Math.abs(lat), 2)}°${lat < 0 ? "S" : "N"}, ${number(Math.abs(lon), 2)}°${lon < 0 ? "W" : "E"}`,
    height: `${number(fields.elevation.cell(site))} m`,
    koppen: world.classes.koppen[koppen],
    biome: world.classes.biome[fields.biome.cell(site)],
    temperature: month ? `${number(warmth[month - 1], 1)} °C ${when}` : `${number(total(warmth) / 12, 1)} °C mean`,
    precipitation: `${number(month ? rain[month - 1] : total(rain))} mm ${when}`,
  };
  for (const [id, text] of Object.entries(texts)) byId(id).textContent = text;
  showChart(world.months, warmth, rain, month);
}

// The axes keep still from place to place, unless a climate outgrows them.
function showChart(names, warmth, rain, month) {
  const coldest = Math.min(20 * Math.floor(Math.min(...warmth) / 20), -20);
  const span = 60 * Math.ceil((Math.max(...warmth, 39) - coldest) / 60);
  const wettest = 300 * Math.max(Math.ceil(Math.max(...rain) / 300), 1);
  const x = (index) => 40 + 16 * index, y = (share) => 110 - 102 * share;
  const axes = [0, 1 / 3, 2 / 3, 1].flatMap((share) => [
    shape("line", { x1: 31, x2: 225, y1: y(share), y2: y(share) }),
    shape("text", { x: 27, y: y(share) + 3, class: "warm", "text-anchor": "end" }, `${number(coldest + share * span)}°`),
    shape("text", { x: 229, y: y(share) + 3, class: "wet" }, number(share * wettest)),
  ]);
  const bars = rain.flatMap((mm, index) => [
    shape("rect", {
      x: x(index) - 6, width: 12, y: y(mm / wettest), height: y(0) - y(mm / wettest),
      class: index + 1 === month ? "wet now" : "wet",
    }),
    shape("text", { x: x(index), y: 122, "text-anchor": "middle" }, names[index][0]),
  ]);
  const points = warmth.map((degrees, index) => [x(index), y((degrees - coldest) / span)]).join(" ");
  byId("chart").replaceChildren(...axes, ...bars, shape("polyline", { points }));
}
