// The Import tab: the user's drawings, heightmaps and lists of places.

import { box, button, byId, entry, hint, iconButton, make, message, section } from "./dom.js";
import { BOUNDS, nameOf, openReading, ROLES } from "./reading.js";
import { boundsOf, RegionFrame } from "./region.js";
import { askJson, attempt } from "./server.js";

/** @import { Picture } from "./server.js" */
/** @import { Stage } from "./stage.js" */
/** @import { Tab } from "./main.js" */

const REGION_KM = 1000; // the width at which a region lands
const PLANET_ASPECTS = { least: 0.45, most: 0.6 }; // heights over widths
const SAMPLES = 64; // along each side of a picture
const MOST_DRAWN_GREYS = 64; // among the samples; a heightmap has more
const ADVICE =
  "A drawing of a planet or of one kingdom, a heightmap, or a CSV list of places. You see how a picture is read before it is used.";

/** Whether it takes the place of the drift, so that there can be only one. @param {Picture} picture */
const isGround = ({ role }) => role === "planet" || role === "heightmap";

/** Its height over its width, and the role that its look suggests. @param {string} file */
async function glanceAt(file) {
  const image = make("img", { src: `files/${file}` });
  if (
    !(await image.decode().then(
      () => true,
      () => false,
    ))
  ) {
    return { aspect: 1, role: "heightmap" };
  }
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(SAMPLES, SAMPLES).getContext("2d"));
  context.imageSmoothingEnabled = false;
  context.drawImage(image, 0, 0, SAMPLES, SAMPLES);
  const colours = [...new Set(new Uint32Array(context.getImageData(0, 0, SAMPLES, SAMPLES).data.buffer))];
  const isGrey = colours.every((colour) => (colour & 0xffffff) === (colour & 0xff) * 0x010101);
  const aspect = image.height / image.width;
  if (isGrey && colours.length > MOST_DRAWN_GREYS) return { aspect, role: "heightmap" };
  return { aspect, role: PLANET_ASPECTS.least < aspect && aspect < PLANET_ASPECTS.most ? "planet" : "region" };
}

/** @param {Stage} stage @param {() => void} openTab @returns {Tab} */
export function importTab(stage, openTab) {
  const { server, viewer } = stage;
  const [list, problem, report] = [box("list"), message(), hint()];
  const region = new RegionFrame(stage, problem);
  const chooser = make("input", { type: "file", hidden: true, onchange: () => take(chooser.files?.[0]) });
  let isOpen = false;

  /** @param {File | undefined} file */
  async function take(file) {
    if (!file) return;
    openTab();
    report.textContent = "Reading…";
    const kept = await attempt(problem, () => askJson(`upload?${new URLSearchParams({ name: file.name })}`, file));
    report.textContent = chooser.value = "";
    if (kept && /\.(csv|tsv|txt)$/i.test(kept)) addPlaces(kept);
    else if (kept) review({ file: kept, role: "", settings: {} }, -1);
  }

  /** @param {string} file */
  async function addPlaces(file) {
    const read = await attempt(problem, () => askJson(`places?${new URLSearchParams({ file })}`));
    if (!read || !(await server.change({ label: "Import places", add_places: read.rows }, problem))) return;
    report.textContent = [`Its ${read.rows.length} places are now under People.`, ...read.notes].join(" ");
  }

  /** One with no role gets the one that its look suggests. @param {Picture} picture @param {number} index or -1 if it is new */
  async function review(picture, index) {
    const glance = await glanceAt(picture.file);
    const bounds = boundsOf({ ...viewer.view, km: REGION_KM }, glance.aspect, server.radiusKm).join();
    const role = picture.role || glance.role;
    const settings = role === "region" ? { [BOUNDS]: bounds, ...picture.settings } : picture.settings;
    openReading(server, { file: picture.file, role, settings }, bounds, async (read, beside) => {
      const all = index < 0 ? [...server.state.pictures, read] : server.state.pictures.with(index, read);
      const pictures = all.filter((each) => each === read || !(isGround(each) && isGround(read)));
      const isTaken = await server.change({ label: `Import ${nameOf(read)}`, pictures }, beside);
      if (isTaken) visit(pictures.indexOf(read));
      return isTaken;
    });
  }

  /** @param {number} index */
  function visit(index) {
    region.select(index);
    const { square } = region.frame;
    if (square) viewer.flyTo({ ...square, km: 2.5 * square.km });
  }

  /** @param {Picture} picture @param {number} index */
  function pictureEntry(picture, index) {
    const label = `Remove ${nameOf(picture)}`;
    const remove = () => server.change({ label, pictures: server.state.pictures.toSpliced(index, 1) }, problem);
    const onclick = () => (picture.role === "region" ? visit(index) : review(picture, index));
    const buttons = [button("Reading", () => review(picture, index)), iconButton("close", label, remove)];
    return entry(nameOf(picture), ROLES[picture.role], onclick, ...buttons);
  }

  function refresh() {
    const { pictures } = server.state;
    const last = pictures.findLastIndex(({ role }) => role === "region");
    list.replaceChildren(...pictures.map(pictureEntry));
    if (last >= 0) list.append(hint("Drag a region's frame on the globe to move it, or a corner to resize it."));
    if (region.frame.isDragged) return;
    region.select(!isOpen ? -1 : pictures[region.index]?.role === "region" ? region.index : last);
  }

  server.watchPart((state) => state.pictures, refresh);
  acceptDrops(take);
  const zone = button("or drop one anywhere", () => chooser.click(), { className: "zone" });
  zone.prepend(make("strong", {}, "Choose a file"));
  return {
    title: "Import",
    icon: "import",
    parts: [section("Your own map", zone, chooser, problem, report, hint(ADVICE)), make("section", {}, list)],
    tool: region.frame.tool,
    toggled(opened) {
      isOpen = opened;
      refresh();
    },
  };
}

/** @param {(file: File | undefined) => void} take */
function acceptDrops(take) {
  const veil = byId("drop");
  addEventListener("dragenter", (event) => (veil.hidden = !event.dataTransfer?.types.includes("Files")));
  veil.addEventListener("dragleave", () => (veil.hidden = true));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    veil.hidden = true;
    take(event.dataTransfer?.files[0]);
  });
}
