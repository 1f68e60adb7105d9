// The script, with its results and the console beside it. A narrow screen shows one of the three at a time.

import { EditorView, highlightActiveLineGutter, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { fileButton, tell } from "../../dialogs";
import { box, button, counted, element, fill, paragraph, words } from "../../dom";
import { applyEdit } from "../../editor/assistance";
import { nextBlank, selectsBlanks } from "../../editor/blanks";
import { Editor } from "../../editor/editor";
import type { Checked, Edit, Problem } from "../../engine/protocol";
import { problemBox } from "../../results/problems";
import { showAnalyses } from "../analyse/dialog";
import { openChosen } from "../open";
import type { Screen } from "../screen";
import { Console } from "./console";
import { downloadScript, showDownloads, showLink } from "./downloads";
import { Results } from "./results";
import type { Workspace } from "./workspace";

const PANES = ["Script", "Results", "Console"] as const;
type Pane = (typeof PANES)[number];
const MOST_PROBLEMS_LISTED = 10;

export class ScriptScreen implements Screen {
  readonly root = box("work");
  readonly #editor: Editor;
  readonly #results: Results;
  readonly #console: Console;
  readonly #name = element("input", { className: "name", ariaLabel: "Name of the script" });
  readonly #problems = element("section", { className: "problems", ariaLabel: "Problems" });
  readonly #homework = box("homework");
  readonly #tabs = PANES.map((pane) => button(pane, () => this.#showPane(pane), pane.toLowerCase() + "-tab"));
  readonly #standing = paragraph();
  readonly #next = button("Next question", () => this.#goToBlank());
  /** What the student should know before they hand in the file. */
  #shortfall = "";
  #hasRun = false;

  constructor(private readonly workspace: Workspace) {
    const { project } = workspace;
    this.#results = new Results(workspace, (problem, script) => this.#problemBox(problem, script));
    this.#console = new Console(workspace);
    this.#editor = new Editor({
      label: "Script",
      text: workspace.script,
      engine: workspace.checker,
      before: () => "",
      extensions: [
        lineNumbers(),
        highlightActiveLineGutter(),
        selectsBlanks,
        placeholder("Drop a data file here, or type a line such as\nspearman_brown(0.7, k=2)"),
        keymap.of([{ key: "Mod-Enter", run: () => (void this.#results.run(), true) }]),
      ],
      onChange: (script) => script !== workspace.script && project.update({ script }),
      onChecked: (checked) => this.#showChecked(checked),
    });
    this.#name.value = project.state.name;
    this.#name.onchange = () => project.update({ name: this.#name.value.trim() || "Untitled" });
    let { files } = project.state;
    workspace.onChange(() => {
      this.#editor.text = workspace.script;
      if (document.activeElement !== this.#name) this.#name.value = project.state.name;
      if (JSON.stringify(files) !== JSON.stringify(project.state.files)) this.#editor.check();
      files = project.state.files;
    });
    const handIn = button("Download to hand in", () => this.#handIn());
    fill(this.#homework, this.#standing, box("actions", this.#next, handIn));
    this.#homework.hidden = true;
    fill(
      this.root,
      element("h1", { className: "unseen" }, "Script"),
      this.#toolbar(),
      box("tabs", ...this.#tabs),
      workspace.activity.root,
      element(
        "section",
        { className: "source", ariaLabel: "Script" },
        this.#homework,
        this.#editor.view.dom,
        this.#problems,
      ),
      this.#results.root,
      this.#console.root,
    );
    this.#showPane("Script");
  }

  async show(): Promise<void> {
    this.#editor.check();
    if (this.#hasRun) return;
    this.#hasRun = true;
    await this.#results.run();
    // The first advice builds its tables of words, for which no keystroke should wait.
    await this.workspace.checker.ask("check", {
      before: "",
      script: "let marks = [1, 2]\nmean(marsk)\nthe average of marks",
    });
  }

  accept(files: File[]): Promise<void> {
    return openChosen(files, this.workspace.project);
  }

  /** Runs the script and shows its results. */
  async run(): Promise<void> {
    this.#hasRun = true;
    this.#showPane("Results");
    await this.#results.run();
  }

  #toolbar(): HTMLElement {
    const { workspace } = this;
    const run = Object.assign(
      button("Run", () => this.run(), "main"),
      { title: "Ctrl+Enter, or ⌘+Enter on a Mac" },
    );
    const analyse = async () => {
      if (!(await showAnalyses(workspace))) return;
      this.#editor.moveTo(workspace.script.length);
      await this.run();
    };
    return box(
      "toolbar",
      this.#name,
      box(
        "actions",
        run,
        button("Analyse", analyse),
        fileButton("Add file", (files) => this.accept(files)),
        button("Share", () => showLink(workspace)),
        button("Download", () => showDownloads(workspace)),
      ),
    );
  }

  #showPane(pane: Pane): void {
    this.root.dataset.pane = pane.toLowerCase();
    this.#tabs.forEach((tab, place) => (tab.ariaPressed = String(PANES[place] === pane)));
    if (pane === "Console") this.#console.focus();
  }

  /** Its buttons do nothing once the script is no longer the one that had the problem. */
  #problemBox(problem: Problem, script: string): HTMLElement {
    const inEditor = (action: () => void) => {
      if (script !== this.#editor.text) return;
      if (!this.#editor.view.dom.offsetParent) this.#showPane("Script");
      action();
      this.#editor.view.focus();
    };
    const place = button(
      `Line ${problem.line}`,
      () => inEditor(() => this.#editor.moveTo(problem.from, problem.to)),
      "place",
    );
    const shown = problemBox(
      problem,
      (edit: Edit) => inEditor(() => applyEdit(this.#editor.view, edit)),
      place,
    );
    if (problem.code === "file" && shown.textContent.includes("There is no file")) {
      const add = box(
        "actions",
        fileButton("Add the file", (files) => this.accept(files)),
      );
      shown.lastElementChild?.append(
        paragraph("In a browser, a script can load only the files that you add to it."),
        add,
      );
    }
    return shown;
  }

  #showChecked(checked: Checked): void {
    this.#results.setChecked(checked);
    const { text } = this.#editor;
    // The results already have each caution, and an unanswered task is no mistake.
    const errors = checked.problems.filter((problem) => problem.severity === "error");
    const unlisted = errors.length - MOST_PROBLEMS_LISTED;
    fill(
      this.#problems,
      ...errors.slice(0, MOST_PROBLEMS_LISTED).map((problem) => this.#problemBox(problem, text)),
      unlisted > 0 &&
        box("notice", `There ${unlisted === 1 ? "is" : "are"} ${counted(unlisted, "more error")}.`),
    );
    const gaps = checked.problems.filter((problem) => problem.severity === "hint").length;
    const task = gaps
      ? `Put each answer in place of its \`???\`. You have ${counted(gaps, "answer")} left to give.`
      : errors.length
        ? "Every question has an answer, but the script has an error."
        : "Every question has an answer. Check them in the results, and then hand in the file.";
    fill(this.#standing, ...words(task));
    [this.#homework.hidden, this.#next.hidden] = [!checked.isHandout, !gaps];
    const lacks = [gaps && `${counted(gaps, "answer")} still to give`, errors.length && "an error"];
    this.#shortfall = lacks.filter(Boolean).join(" and ");
  }

  #goToBlank(): void {
    const { view } = this.#editor;
    const selection = nextBlank(view.state);
    // In the middle, its question shows above it.
    if (selection)
      view.dispatch({ selection, effects: EditorView.scrollIntoView(selection, { y: "center" }) });
    view.focus();
  }

  #handIn(): void {
    downloadScript(this.workspace.project);
    const lacks = this.#shortfall && `, with ${this.#shortfall}`;
    tell(`The file is downloaded${lacks}. It isn't handed in until you upload it to your course site.`);
  }
}
