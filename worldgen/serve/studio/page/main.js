// Puts the page together: the tabs beside the globe, undo and redo, and the alerts.

import { box, byId, icon, iconButton, make, message } from "./dom.js";
import { paintTab } from "./paint.js";
import { peopleTab } from "./people.js";
import { importTab } from "./import.js";
import { planetTab, timeSlider } from "./planet.js";
import { attempt, Server, withoutFolders } from "./server.js";
import { Stage } from "./stage.js";
import { exportTab } from "./export.js";

/**
 * @typedef {object} Tab
 * @property {string} title
 * @property {import("./dom.js").Icon} icon
 * @property {HTMLElement[]} parts
 * @property {import("/globe/code/viewer.js").Tool} [tool] what the pointer does on the globe while it is open
 * @property {(isOpen: boolean) => void} [toggled]
 */

/** @param {Stage} stage */
function showTabs(stage) {
  const { server, viewer } = stage;
  /** @type {Tab[]} */
  const tabs = [planetTab(server), paintTab(stage), importTab(stage, () => open(2)), peopleTab(stage), exportTab(stage)];
  const buttons = tabs.map((tab, index) =>
    make("button", { type: "button", role: "tab", onclick: () => open(index) }, icon(tab.icon), tab.title),
  );
  const panels = tabs.map((tab) => make("div", { role: "tabpanel", ariaLabel: tab.title }, ...tab.parts));
  let current = 0;

  /** @param {number} chosen */
  function open(chosen) {
    tabs[current].toggled?.(false);
    current = chosen;
    buttons.forEach((button, index) => {
      Object.assign(button, { ariaSelected: String(index === chosen), tabIndex: index === chosen ? 0 : -1 });
      panels[index].hidden = index !== chosen;
    });
    viewer.tool = tabs[chosen].tool ?? null;
    tabs[chosen].toggled?.(true);
  }

  byId("tabs").addEventListener("keydown", ({ key }) => {
    const step = { ArrowLeft: tabs.length - 1, ArrowRight: 1 }[key];
    if (!step) return;
    open((current + step) % tabs.length);
    buttons[current].focus();
  });
  byId("tabs").append(...buttons);
  byId("panels").append(...panels);
  open(0);
}

/** @param {Server} server @param {HTMLElement} problem */
function showHistory(server, problem) {
  const [undo, redo] = /** @type {const} */ (["undo", "redo"]).map((way) => {
    const title = way === "undo" ? "Undo" : "Redo";
    const button = iconButton(way, title, () => server.change(way, problem));
    server.watch((state) => Object.assign(button, { disabled: !state[way], title: `${title}: ${state[way] ?? "nothing"}` }));
    return button;
  });
  byId("history").append(undo, redo);
  // Until typed text is entered or left, the keys undo the typing.
  let isTyping = false;
  addEventListener("beforeinput", () => (isTyping = true));
  for (const kind of ["change", "focusout"]) addEventListener(kind, () => (isTyping = false));
  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || isTyping || document.querySelector("dialog")) {
      return;
    }
    event.preventDefault();
    (key === "y" || event.shiftKey ? redo : undo).click();
  });
}

/** Why a build failed, and the world's warnings. Each stays until it is dismissed or no longer holds. @param {Server} server */
function showNotices(server) {
  const [problems, warnings] = [box("notices"), box("notices")];
  const dismissed = new Set();
  byId("alerts").append(problems, warnings);

  /** @param {string} text @param {string} className @returns {HTMLElement} */
  function notice(text, className) {
    const element = box(
      className,
      make("p", {}, withoutFolders(text)),
      iconButton("close", "Dismiss", () => {
        dismissed.add(text);
        element.remove();
      }),
    );
    return element;
  }

  server.watchPart(
    (state) => state.problem,
    ({ problem }) => problems.replaceChildren(problem && notice(problem, "notice problem")),
  );
  server.watchPart(
    (state) => state.world?.notices,
    ({ world }) => {
      const texts = world?.notices.filter((text) => !dismissed.has(text)) ?? [];
      warnings.replaceChildren(...texts.map((text) => notice(text, "notice")));
    },
  );
}

const connection = byId("alerts").appendChild(message());
const server = await attempt(connection, Server.connect);
if (server) {
  showTabs(new Stage(server));
  showHistory(server, connection);
  showNotices(server);
  byId("time").append(timeSlider(server));
  server.follow(connection);
}
