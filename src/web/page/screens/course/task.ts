// One task of a lesson: its answer box or options, hints, verdicts and solution.

import { box, button, codeInput, element, fill, form, markup, paragraph } from "../../dom";
import type { Attainment, Edit, Reply, Task } from "../../engine/protocol";
import { edited, problemBox } from "../../results/problems";

export interface Tutor {
  attempt(input: string): Promise<Reply<"attempt">>;
  /** Hears how the task was left. It may hear again, if the learner comes back and solves it. */
  settle(attainment: Attainment): void;
}

const STANDINGS = {
  solved: "You have solved this task.",
  shown: "You have seen the solution.",
  skipped: "You skipped this task.",
};

/** `earlier` is how the task was left on an earlier visit. */
export function taskBox(task: Task, earlier: Attainment | null, tutor: Tutor): HTMLElement {
  const log = element("div", { role: "log" });
  const discussion = box("discussion");
  const input = codeInput({ ariaLabel: "Your answer", enterKeyHint: "go" });
  let hints = 0;

  const close = (attainment: Attainment) => {
    skip.hidden = true;
    if (attainment === "skipped") return;
    fill(discussion, markup(task.discussion));
    hint.hidden = true;
    answering.hidden = attainment === "solved";
  };
  const settle = (attainment: Attainment) => {
    close(attainment);
    tutor.settle(attainment);
  };
  const attempt = async (typed: string) => {
    if (!typed.trim()) return;
    const reply = await tutor.attempt(typed);
    const mend = (edit: Edit) => {
      input.value = edited(typed, edit);
      input.focus();
    };
    const isRight = reply.verdict === "right";
    log.append(
      box(
        "entry",
        task.options.length ? paragraph(`You chose: ${typed}`) : element("pre", {}, typed),
        markup(reply),
        ...reply.problems.map((problem) => problemBox(problem, mend)),
        (isRight || reply.words.html) &&
          box(`verdict ${reply.verdict ?? ""}`, isRight ? paragraph("Right.") : markup(reply.words)),
      ),
    );
    // The learner may have begun the next attempt while this one ran.
    if (!reply.problems.length && input.value === typed) input.value = "";
    if (isRight) settle("solved");
    else answering.scrollIntoView({ block: "nearest" });
  };
  const hint = button(
    "Hint",
    () => {
      const next = task.hints[hints++];
      if (next) log.append(box("verdict", markup(next)));
      hint.textContent = "Another hint";
      hint.hidden = hints >= task.hints.length;
      if (hint.hidden) answering.querySelector<HTMLElement>("input, button")?.focus();
    },
    "quiet",
  );
  hint.hidden = !task.hints.length;
  const solution = button(
    "Show the solution",
    () => {
      log.append(box("entry", element("p", { className: "notice" }, "The solution:"), markup(task.solution)));
      solution.hidden = true;
      if (!answering.hidden) settle("shown");
    },
    "quiet",
  );
  const skip = button(
    "Skip",
    () => {
      log.append(box("notice", STANDINGS.skipped));
      settle("skipped");
    },
    "quiet",
  );
  const answering = task.options.length
    ? box("options", ...task.options.map((option) => button(markup(option), () => attempt(option.input))))
    : box(
        "",
        element("p", { className: "notice" }, markup(task.how)),
        form(() => attempt(input.value), input, element("button", { className: "main" }, "Check")),
      );

  if (earlier) {
    log.append(box("notice", STANDINGS[earlier]));
    close(earlier);
  }
  return box("", box("task", log, answering, box("actions", hint, solution, skip)), discussion);
}
