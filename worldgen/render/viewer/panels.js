// The legend, the marks over the globe, and the readout of a place with its yearly chart.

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
  byId("keys").replaceChildren(...parts);
  byId("legend").hidden = !parts.length;
}

// On a small screen, the panels start folded.
function makeFoldable() {
  const small = { controls: "(max-width: 640px), (max-height: 480px)", legend: "(max-height: 480px)" };
  for (const [id, query] of Object.entries(small)) {
    const button = byId(id).querySelector(".fold"), screen = matchMedia(query);
    (screen.onchange = () => (button.ariaExpanded = !screen.matches))();
    button.addEventListener("click", () => (button.ariaExpanded = button.ariaExpanded === "false"));
  }
}

// The ring at a `place` in the window, the way north, and a scale that is true in the middle.
function showMarks(camera, place, radiusKm) {
  byId("marker").hidden = !place;
  if (place) Object.assign(byId("marker").style, { left: `${place[0]}px`, top: `${place[1]}px` });
  byId("north").hidden = Math.abs(camera.heading) < 0.5;
  byId("north").style.rotate = `${-camera.heading}deg`;
  const kmPerPixel = radiusKm / camera.radius, longest = 130 * kmPerPixel, decade = 10 ** Math.floor(Math.log10(longest));
  const km = decade * [5, 2, 1].find((digit) => digit * decade <= longest);
  Object.assign(byId("distance"), { hidden: camera.zoom < 2, textContent: km < 1 ? `${number(1000 * km)} m` : `${number(km)} km` });
  byId("distance").style.width = `${km / kmPerPixel}px`;
}

function showReadout(world, point, decimals, facts, month) {
  byId("readout").hidden = !point;
  if (!point) return;
  const { height, koppen, biome, warmth, rain } = facts, [lat, lon] = toLatLon(point);
  const total = (values) => values.reduce((sum, value) => sum + value);
  const angle = (degrees, sides) => `${number(Math.abs(degrees), decimals)}°${sides[degrees < 0 ? 1 : 0]}`;
  const when = month ? `in ${world.months[month - 1].slice(0, 3)}` : "a year";
  const texts = {
    place: `${angle(lat, "NS")}, ${angle(lon, "EW")}`,
    height: `${number(height)} m`,
    koppen: world.classes.koppen[koppen],
    biome: world.classes.biome[biome],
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
  const x = (index) => 40 + 16 * index, y = (share) => 118 - 100 * share;
  const axes = [0, 1 / 3, 2 / 3, 1].flatMap((share) => [
    shape("line", { x1: 31, x2: 225, y1: y(share), y2: y(share) }),
    shape("text", { x: 27, y: y(share) + 3, class: "warm", "text-anchor": "end" }, number(coldest + share * span)),
    shape("text", { x: 229, y: y(share) + 3, class: "wet" }, number(share * wettest)),
  ]);
  const bars = rain.flatMap((mm, index) => [
    shape("rect", {
      x: x(index) - 6, width: 12, y: y(mm / wettest), height: y(0) - y(mm / wettest),
      class: index + 1 === month ? "wet now" : "wet",
    }),
    shape("text", { x: x(index), y: 130, "text-anchor": "middle" }, names[index][0]),
  ]);
  const points = warmth.map((degrees, index) => [x(index), y((degrees - coldest) / span)]).join(" ");
  const units = [
    shape("text", { x: 27, y: 8, class: "warm", "text-anchor": "end" }, "°C"),
    shape("text", { x: 258, y: 8, class: "wet", "text-anchor": "end" }, "mm a month"),
  ];
  byId("chart").replaceChildren(...units, ...axes, ...bars, shape("polyline", { points }));
}
