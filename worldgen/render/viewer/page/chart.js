// A place's year: temperature as a line, and precipitation as bars.

import { number } from "./dom.js";

const LEFT = 30, RIGHT = 32, TOP = 20, BOTTOM = 16; // margins, in pixels

/**
 * It is laid out at its size on the screen, so that its text never shrinks. The axes keep still
 * from place to place, unless a climate outgrows them.
 * @param {SVGSVGElement} svg @param {string[]} months @param {number[]} temperature @param {number[]} precipitation
 * @param {number} month the one to mark, or 0
 */
export function drawChart(svg, months, temperature, precipitation, month) {
  const { width, height } = svg.getBoundingClientRect(), pitch = (width - LEFT - RIGHT) / months.length;
  if (pitch <= 0) return;
  /** @type {(tag: string, attributes: Record<string, string | number>, text?: string) => Element} */
  const shape = (tag, attributes, text = "") => {
    const made = document.createElementNS(svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
    made.textContent = text;
    return made;
  };
  const low = Math.min(...temperature), high = Math.max(...temperature), rainiest = Math.max(...precipitation);
  const coldest = low >= -20 && high <= 100 ? -20 : 20 * Math.floor(low / 20);
  const span = 60 * Math.max(Math.ceil((high - coldest) / 60), 1), wettest = 300 * Math.max(Math.ceil(rainiest / 300), 1);
  const x = (/** @type {number} */ index) => LEFT + pitch * (index + 0.5);
  const y = (/** @type {number} */ share) => height - BOTTOM - (height - TOP - BOTTOM) * share;
  const warm = { x: LEFT - 4, class: "warm", "text-anchor": "end" };
  svg.replaceChildren(
    shape("text", { ...warm, y: 10 }, "°C"),
    shape("text", { x: width, y: 10, class: "wet", "text-anchor": "end" }, "mm a month"),
    ...[0, 1 / 3, 2 / 3, 1].flatMap((share) => [
      shape("line", { x1: LEFT, x2: width - RIGHT, y1: y(share), y2: y(share) }),
      shape("text", { ...warm, y: y(share) + 4 }, number(coldest + share * span)),
      shape("text", { x: width - RIGHT + 4, y: y(share) + 4, class: "wet" }, number(share * wettest)),
    ]),
    ...precipitation.flatMap((mm, index) => {
      const top = y(Math.max(mm, 0) / wettest), kind = index + 1 === month ? "wet now" : "wet";
      return [
        shape("rect", { x: x(index) - 0.38 * pitch, width: 0.76 * pitch, y: top, height: y(0) - top, class: kind }),
        shape("text", { x: x(index), y: height - 2, "text-anchor": "middle" }, months[index][0]),
      ];
    }),
    shape("polyline", { points: temperature.map((degrees, index) => [x(index), y((degrees - coldest) / span)]).join(" ") }),
  );
}
