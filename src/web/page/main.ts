// Starts the page, and shows the screen that the address names.

import "./style/index.css";
import { messages, warn } from "./dialogs";
import { box, element, link } from "./dom";
import { moduleOf } from "./engine/builds";
import { Stopped } from "./engine/client";
import { isLink, openLink } from "./keeping/links";
import { Project } from "./keeping/project";
import { Home } from "./screens/home";
import { openChosen } from "./screens/open";
import { type Screen, addressOf } from "./screens/screen";
import type { Work } from "./screens/work";

const OFFLINE_AFTER_MS = 1000;

void moduleOf("core").then(() => {
  // The copy for use offline is made after the first result, with which it would compete.
  if ("serviceWorker" in navigator)
    setTimeout(
      () => void navigator.serviceWorker.register("offline.js").catch(() => undefined),
      OFFLINE_AFTER_MS,
    );
});

/** Each screen's code is fetched when it is first shown. */
const SCREENS: Record<string, () => Promise<Screen>> = {
  home: () => Promise.resolve(new Home()),
  help: async () => new (await import("./screens/help")).Help(),
  course: async () => new (await import("./screens/course")).Course(),
  marking: async () => new (await import("./screens/marking")).Marking(),
};

const made = new Map<string, Promise<Screen>>();
const tabs = new Map(
  ["Script", "Data", "Help", "Course", "Marking"].map((title) => [
    title.toLowerCase(),
    link(addressOf(title.toLowerCase()), title),
  ]),
);
const main = element("main", { tabIndex: -1 });
let work: Work | undefined;
let current: Screen | undefined;
let moves = 0;

async function workOn(id: string): Promise<Work> {
  const { Work } = await import("./screens/work");
  const project = id
    ? Project.find(id)
    : (Project.find(work?.project.id ?? "") ?? Project.all()[0] ?? Project.create("Untitled", ""));
  if (!project) {
    location.replace(addressOf("home"));
    throw new Error(
      "That address is of work that this browser doesn't have. To pass work on, use Share or Download.",
    );
  }
  if (work?.project !== project) {
    work?.close();
    work = new Work(project);
  }
  return work;
}

async function screenAt(name: string, part: string): Promise<Screen> {
  if (name === "script" || name === "data") {
    const opened = await workOn(part);
    history.replaceState(null, "", addressOf(name, opened.project.id));
    return opened[name];
  }
  const make = Object.hasOwn(SCREENS, name) && SCREENS[name];
  if (!make) return screenAt("home", "");
  const screen = made.get(name) ?? make();
  made.set(name, screen);
  return screen;
}

async function follow(): Promise<void> {
  const fragment = location.hash.slice(1);
  if (isLink(fragment)) {
    let project;
    try {
      project = await openLink(fragment);
    } finally {
      // Once the link has left the address, a reload can't open it a second time.
      location.replace(project ? addressOf("script", project.id) : addressOf("home"));
    }
    return;
  }
  const [, name = "home", written = ""] = fragment.split("/");
  const part = decodeURIComponent(written);
  const move = ++moves;
  const [screen, isFirst] = [await screenAt(name, part), !current];
  // A screen whose code was slow to arrive must not cover one that was asked for since.
  if (move !== moves) return;
  if (current) current.root.hidden = true;
  current = screen;
  screen.root.hidden = false;
  if (!screen.root.isConnected) main.append(screen.root);
  for (const [own, tab] of tabs) tab.ariaCurrent = own === name ? "page" : null;
  // The course's tab leads back to the lesson that is open.
  if (name === "course") tabs.get(name)?.setAttribute("href", addressOf(name, part));
  document.title = [tabs.get(name)?.textContent, "Truescore"].filter(Boolean).join(" – ");
  screen.root.tabIndex = -1;
  if (!isFirst) screen.root.focus({ preventScroll: true });
  if (name !== "course") screen.root.scrollTop = 0;
  await screen.show(part);
}

/** In results, a link to a heading must not change the address, and a link to the web must not leave the page. */
function followInResults(event: MouseEvent): void {
  const anchor = (event.target as Element).closest<HTMLAnchorElement>(".document a");
  const target = anchor?.getAttribute("href") ?? "#/";
  if (!anchor || target.startsWith("#/")) return;
  if (!target.startsWith("#")) return void Object.assign(anchor, { target: "_blank", rel: "noreferrer" });
  event.preventDefault();
  anchor
    .closest(".document")
    ?.querySelector(`#${CSS.escape(target.slice(1))}`)
    ?.scrollIntoView();
}

window.addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  const error: unknown = event.reason;
  if (!(error instanceof Stopped)) warn(error instanceof Error ? error.message : String(error));
});
window.addEventListener(
  "dragover",
  (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
);
window.addEventListener("drop", (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (!files.length) return;
  event.preventDefault();
  void (current?.accept ? current.accept(files) : openChosen(files));
});
window.addEventListener("click", followInResults);
window.addEventListener("hashchange", () => void follow());

const brand = element(
  "a",
  { href: addressOf("home"), className: "brand", ariaLabel: "Truescore: home" },
  box("logo"),
  element("span", {}, "Truescore"),
);
document.body.append(
  element("header", {}, brand, element("nav", { ariaLabel: "Screens" }, ...tabs.values())),
  main,
  messages,
);
void follow();
