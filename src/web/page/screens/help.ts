// The reference and the concepts, with examples that run where they stand.

import { box, button, element, fill, form, link, markup, paragraph, words } from "../dom";
import { Engine, sharedEngine } from "../engine/client";
import type { Menu } from "../engine/protocol";
import { Project } from "../keeping/project";
import { Activity } from "../results/activity";
import { problemBox } from "../results/problems";
import { type Screen, addressOf, goTo } from "./screen";

const helpLink = (name: string) => link(addressOf("help", name), name);

function contents({ topics, collections }: Menu): HTMLElement {
  const group = (title: string, names: string[]) =>
    element(
      "section",
      {},
      element("h3", {}, title),
      element("ul", {}, ...names.map((name) => element("li", {}, helpLink(name)))),
    );
  return box(
    "contents",
    paragraph(
      ...words(
        "A script is a list of lines, such as `load scores.csv` and `r(math, english)`. Search for a function, a concept or the name that another program uses.",
      ),
    ),
    element("h2", {}, "Functions"),
    ...topics.map((topic) =>
      group(
        topic.title,
        topic.builtins.map((builtin) => builtin.name),
      ),
    ),
    element("h2", {}, "Ideas and the language"),
    ...collections.map((collection) => group(collection.title, collection.names)),
  );
}

export class Help implements Screen {
  readonly #runner = new Engine();
  readonly #activity = new Activity(this.#runner);
  readonly #search = element("input", {
    type: "search",
    ariaLabel: "Search the help",
    placeholder: "A function, a concept or any words",
  });
  readonly #page = box("document");
  #menu?: Menu;
  #searched?: string;

  readonly root = box(
    "reading help",
    element("h1", {}, link(addressOf("help"), "Help")),
    Object.assign(
      form(
        () => goTo("help", (this.#searched = this.#search.value.trim())),
        this.#search,
        element("button", {}, "Search"),
      ),
      { role: "search" },
    ),
    this.#page,
    this.#activity.root,
  );

  async show(query: string): Promise<void> {
    // After a search of their own, the user may already be typing the next.
    if (query !== this.#searched) this.#search.value = query;
    this.#searched = undefined;
    this.#menu ??= await sharedEngine.ask("menu", {});
    if (!query) return fill(this.#page, contents(this.#menu));
    const page = markup(await sharedEngine.ask("help", { query }));
    const { topics, collections } = this.#menu;
    const names = new Set([
      ...topics.flatMap((it) => it.builtins.map(({ name }) => name)),
      ...collections.flatMap((it) => it.names),
    ]);
    for (const code of page.querySelectorAll(":is(p, dd) code, dt code")) {
      const name = code.textContent.replace(/^help /, "");
      // A parameter or a field may share a function's name, so a function's own page links only where it points on.
      const pointsOn = code.closest("p")?.textContent.startsWith("See also") || !names.has(query);
      if (name !== code.textContent || (names.has(name) && pointsOn)) {
        code.replaceWith(link(addressOf("help", name), code.cloneNode(true)));
      }
    }
    for (const example of page.querySelectorAll("pre.code"))
      example.after(this.#runnable(example.textContent, query));
    fill(this.#page, page);
  }

  #runnable(script: string, topic: string): HTMLElement {
    const output = element("div", { role: "status" });
    const run = async () => {
      const ran = await this.#activity.during("Running", this.#runner.ask("run", { script }));
      fill(output, markup(ran), ...ran.problems.map((problem) => problemBox(problem)));
    };
    const open = () => goTo("script", Project.create(topic, `${script}\n`).id);
    return box("", box("actions", button("Run", run), button("Open as a script", open, "quiet")), output);
  }
}
