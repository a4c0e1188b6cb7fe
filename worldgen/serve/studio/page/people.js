// The People tab: rename anything, and add, drag or remove towns. Each is a row of the places file.

import { box, button, Choice, entry, hint, iconButton, make, message, section, titled } from "./dom.js";

/** @import { Place } from "/globe/code/viewer.js" */
/** @import { Change, Row } from "./server.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Tab } from "./main.js" */

const SAME_TOWN_DEG = 1; // a town is drawn on its shore or its river, a little way from its row
const DRAG_PIXELS = 5;
const RING_PIXELS = 11;
const LONGEST_NAME = 80;
const MOST_LISTED = 200;
const VIEW_KM = 3000; // at most, of a place that is picked from the list
/** @type {Record<string, string>} */
const ADVICE = {
  select: "Click a name on the globe to change it, or the ground to list the names there. Drag a town to move it.",
  add: "Click where the town should stand.",
};

/** @param {{lat: number, lon: number}} place */
const rounded = ({ lat, lon }) => ({ lat: Number(lat.toFixed(4)), lon: Number(lon.toFixed(4)) });

/** @param {Row} named @returns {Row} */
const asRow = (named) => ({ name: named.name, kind: named.kind, ...rounded(named) });

/** @param {Stage} stage @returns {Tab} */
export function peopleTab({ server, viewer }) {
  const { townKinds } = server.forms;
  const [advice, problem, heading, nearList, ownList] = [hint(), message(), make("h2"), box("list"), box("list")];
  const mode = new Choice("A click", { select: ["Select"], add: ["Add a town"] }, () => select(null));
  const name = make("input", { ariaLabel: "Name", maxLength: LONGEST_NAME, spellcheck: false, className: "large" });
  const kind = make("select", { ariaLabel: "Kind" }, ...townKinds.map((each) => new Option(titled(each), each)));
  const remove = button("Remove", () => alter({ name: "" }, "Remove"));
  const editor = make("section", {}, heading, name, box("buttons", kind, remove));
  const [near, own] = [section("Here", nearList), section("Your names", ownList)];
  name.onchange = () => alter({ name: name.value.trim() }, "Rename");
  kind.onchange = () => alter({ kind: kind.value }, "Change");
  /** @type {Row | null} */
  let selected = null;
  /** @type {{from: Place, to: Place | null} | null} */
  let drag = null;

  /** @param {Row} row */
  const isTown = (row) => townKinds.includes(row.kind);

  /** The user's own row for a name on the globe, if there is one. @param {Row} named */
  function ownRow(named) {
    const apart = (/** @type {Row} */ row) => Math.hypot(row.lat - named.lat, row.lon - named.lon);
    const matches = (/** @type {Row} */ row) =>
      isTown(named) ? isTown(row) && apart(row) < SAME_TOWN_DEG : row.kind === named.kind;
    const namesakes = server.state.places.filter((row) => row.name === named.name && matches(row));
    return namesakes.sort((a, b) => apart(a) - apart(b)).at(0);
  }

  /** @param {Row | null} row */
  function select(row) {
    selected = row?.name ? row : null;
    editor.hidden = !selected;
    near.hidden = true;
    advice.textContent = ADVICE[mode.value];
    viewer.redraw();
    if (!selected) return;
    heading.textContent = titled(selected.kind);
    name.value = selected.name;
    Object.assign(kind, { value: selected.kind, hidden: !isTown(selected) });
    remove.hidden = selected.kind === "village" && !ownRow(selected);
    remove.textContent = isTown(selected) ? "Remove" : "Leave unnamed";
  }

  /** @param {Row | null} row */
  function edit(row) {
    select(row);
    name.focus();
    name.select();
  }

  /** Changes the selected place. @param {Partial<Row>} changes @param {string} verb */
  function alter(changes, verb) {
    const row = selected;
    if (!row) return;
    select({ ...row, ...changes });
    /** @type {() => Change} */
    const change = () => {
      const before = ownRow(row);
      // The world's villages are not listed anywhere. One gives way to any place of the user's beside it.
      /** @type {Row["origin"]} */
      const origin = row.kind === "village" ? null : [row.lat, row.lon];
      /** @type {Row} */
      const after = { ...(before ?? { ...row, origin }), ...changes };
      // One of the world's own places needs a row even to be gone.
      const isNeeded = after.name || after.origin;
      return { label: `${verb} ${row.name}`, drop_places: before ? [before] : [], add_places: isNeeded ? [after] : [] };
    };
    server.change(change, problem);
  }

  /** @param {Place} place */
  async function add(place) {
    const names = new Set(server.state.places.map((row) => row.name));
    let count = 1;
    while (names.has(`New town ${count}`)) count++;
    const row = { name: `New town ${count}`, kind: "town", ...rounded(place) };
    mode.value = "select";
    edit(row);
    if (!(await server.change({ label: "Add a town", add_places: [row] }, problem))) select(null);
  }

  /** @param {Place} place */
  function pick(place) {
    const named = viewer.nameAt(place.x, place.y);
    if (named) return edit(asRow(named));
    select(null);
    const rows = viewer.namesAt(place).map(asRow);
    nearList.replaceChildren(...rows.map((row) => entry(row.name, titled(row.kind), () => edit(row))));
    near.hidden = !rows.length;
  }

  /** @param {Row} row */
  function ownEntry(row) {
    const text = row.name || (isTown(row) ? "Removed" : "Unnamed");
    const drop = () => server.change({ label: `Drop ${text}`, drop_places: [row] }, problem);
    const visit = () => {
      viewer.flyTo({ ...row, km: Math.min(viewer.kmPerPixel * innerHeight, VIEW_KM) });
      select(row);
    };
    const dropper = row.origin
      ? iconButton("reset", `Give back the original of ${text}`, drop)
      : iconButton("close", `Remove ${text}`, drop);
    return entry(text, titled(row.kind), visit, dropper);
  }

  viewer.overlays.add((pen) => {
    if (!selected) return;
    const [from, to] = [selected, drag?.to ?? selected].map(({ lat, lon }) => /** @type {[number, number]} */ ([lat, lon]));
    if (drag?.to) pen.line([from, to], { width: 1.5, dash: [4, 4] });
    pen.circle(to, RING_PIXELS * viewer.kmPerPixel);
  });
  server.watchPart(
    (state) => state.places,
    ({ places }) => {
      own.hidden = !places.length;
      ownList.replaceChildren(...places.slice(-MOST_LISTED).reverse().map(ownEntry));
      // An undo may have taken it away.
      if (selected && !ownRow(selected) && !drag && !editor.contains(document.activeElement)) select(null);
    },
  );

  return {
    title: "People",
    icon: "people",
    parts: [section("Names and towns", mode.element, advice, problem), editor, near, own],
    tool: {
      down(place) {
        const named = place && mode.value === "select" && viewer.nameAt(place.x, place.y);
        name.blur();
        if (!named || !isTown(named)) return false;
        select(asRow(named));
        drag = { from: place, to: null };
        return true;
      },
      move(place) {
        if (drag && place && Math.hypot(place.x - drag.from.x, place.y - drag.from.y) > DRAG_PIXELS) drag.to = place;
        viewer.redraw();
      },
      up() {
        if (drag?.to) alter(rounded(drag.to), "Move");
        else edit(selected);
        drag = null;
      },
      cancel: () => (drag = null),
      tap: (place) => place && (mode.value === "add" ? add(place) : pick(place)),
    },
    toggled(isOpen) {
      if (isOpen) viewer.switchTo("names", true);
      select(null);
    },
  };
}
