// The menu of analyses. It writes a line into the script, so that clicking teaches the language.

import { showDialog } from "../../dialogs";
import { box, button, element, field, fill, link, markup, paragraph, select } from "../../dom";
import type { Builtin, Menu, Variables } from "../../engine/protocol";
import { addressOf } from "../screen";
import type { Workspace } from "../work/workspace";
import { analysisForm } from "./form";

/** These come first, since most jobs need them. */
const OFTEN_USED = "describe freq table1 scale total alpha r t_test anova regress crosstab plot".split(" ");

const plain = (text: string) =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

/** Without its ending, so that "compare" finds "comparing" and "groups" finds "group". */
const stem = (word: string) => word.replace(/(?<=.{4})(ing|es|e|s)$/, "");

/** Those that have every word: first those that go by that very name, and among equals those that are often used. */
function found({ topics }: Menu, query: string): Builtin[] {
  const wanted = plain(query);
  const hasWords = (text: string) =>
    wanted.split(" ").every((word) => ` ${plain(text)}`.includes(` ${stem(word)}`));
  const rank = (builtin: Builtin, topic: string) => {
    const names = [builtin.name, ...builtin.search].map(plain);
    const summary = `${names.join(" ")} ${markup(builtin).textContent}`;
    const tests = [
      names[0] === wanted,
      names.includes(wanted),
      names.some((name) => name.startsWith(wanted)),
      hasWords(summary),
      hasWords([summary, topic, ...builtin.forms.map((form) => markup(form).textContent)].join(" ")),
    ];
    return tests.indexOf(true);
  };
  const isRare = ({ name }: Builtin) => Number(!OFTEN_USED.includes(name));
  return topics
    .flatMap(({ title, builtins }) => builtins.map((builtin) => ({ builtin, rank: rank(builtin, title) })))
    .filter((it) => it.rank >= 0)
    .sort((a, b) => a.rank - b.rank || isRare(a.builtin) - isRare(b.builtin))
    .map((it) => it.builtin);
}

/** Gives whether a line was added. */
export async function showAnalyses(workspace: Workspace): Promise<boolean> {
  const { checker, script } = workspace;
  const [menu, variables]: [Menu, Variables] = await Promise.all([
    checker.ask("menu", {}),
    checker.ask("columns", { script }),
  ]);
  const search = element("input", {
    type: "search",
    placeholder: "Search, as in “reliability” or “t test”",
    ariaLabel: "Search the analyses",
    autofocus: true,
  });
  const list = box("list");
  const [choosing, filling] = [box("choosing", search, list), box("filling")];
  let isAdded = false;

  const add = (lines: string) => {
    workspace.addLine(lines);
    isAdded = true;
    dialog.close();
  };
  const back = () => {
    [choosing.hidden, filling.hidden] = [false, true];
    search.focus();
  };
  const open = (builtin: Builtin) => {
    const forms = select(
      builtin.forms.map((form, place) => [String(place), markup(form).textContent || form.signature]),
    );
    const holder = box("holder");
    forms.onchange = () => {
      const form = builtin.forms[forms.selectedIndex];
      if (!form) return;
      fill(holder, analysisForm(builtin.name, form, variables, workspace, add));
    };
    forms.dispatchEvent(new Event("change"));
    const title = element("h3", { tabIndex: -1 }, builtin.name);
    const help = Object.assign(link(addressOf("help", builtin.name), "Read its help"), {
      onclick: () => dialog.close(),
    });
    fill(
      filling,
      box("", button("← All analyses", back, "quiet")),
      title,
      paragraph(markup(builtin), " ", help),
      builtin.forms.length > 1 && field("How to calculate it", forms),
      holder,
    );
    [choosing.hidden, filling.hidden] = [true, false];
    title.focus();
  };
  const entry = (builtin: Builtin) =>
    button(
      element("span", {}, element("b", {}, builtin.name), " ", element("span", {}, markup(builtin))),
      () => open(builtin),
      "analysis",
    );
  search.oninput = () => {
    if (!search.value.trim()) {
      const all = menu.topics.flatMap((topic) => topic.builtins);
      const often = {
        title: "Often used",
        builtins: OFTEN_USED.flatMap((name) => all.filter((it) => it.name === name)),
      };
      return fill(
        list,
        ...[often, ...menu.topics].flatMap((topic) => [
          element("h3", {}, topic.title),
          ...topic.builtins.map(entry),
        ]),
      );
    }
    const matches = found(menu, search.value);
    const help = Object.assign(link(addressOf("help", search.value), "Search the help"), {
      onclick: () => dialog.close(),
    });
    fill(
      list,
      ...matches.map(entry),
      !matches.length && paragraph("No analysis has those words. ", help, "."),
    );
  };
  search.onkeydown = (event) => {
    if (event.key !== "Enter" || !search.value.trim()) return;
    event.preventDefault();
    list.querySelector("button")?.click();
  };
  search.dispatchEvent(new Event("input"));
  filling.hidden = true;
  const dialog = showDialog(variables.file ? `Analyse ${variables.file}` : "Analyse", choosing, filling);
  dialog.className = "analyse";
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(isAdded)));
}
