// Colours, errors, completion and descriptions in the editor. All of them come from the engine.

import {
  CompletionContext,
  type CompletionSource,
  acceptCompletion,
  autocompletion,
  closeCompletion,
  completionStatus,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { box, markup } from "../dom";
import type { Engine } from "../engine/client";
import type { Checked, Edit, Problem } from "../engine/protocol";

export interface Assistant {
  engine: Engine;
  /** The code that comes before the editor's own. */
  before(): string;
}

const recolour = StateEffect.define<DecorationSet>();

/** Until the engine has answered, the old colours move with the text. */
const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, change) => change.effects.find((it) => it.is(recolour))?.value ?? old.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

const marks = new Map<string, Decoration>();

function markOf(kind: string): Decoration {
  const mark = marks.get(kind) ?? Decoration.mark({ class: `is-${kind}` });
  marks.set(kind, mark);
  return mark;
}

export function applyEdit(view: EditorView, edit: Edit): void {
  view.dispatch({
    changes: edit,
    selection: { anchor: edit.from + edit.insert.length },
    scrollIntoView: true,
  });
  view.focus();
}

/** `checked` must be about the text that the editor has now. */
export function showChecked(view: EditorView, checked: Checked): void {
  const { doc } = view.state;
  const action = (edit: Edit) => ({
    name: edit.title,
    apply: () => view.state.doc === doc && applyEdit(view, edit),
  });
  const diagnostic = (problem: Problem): Diagnostic => ({
    ...problem,
    message: problem.code,
    renderMessage: () => markup(problem),
    actions: problem.edits.map(action),
  });
  const coloured = checked.colours.flatMap(([from, to, kind]) =>
    from < to ? markOf(kind).range(from, to) : [],
  );
  view.dispatch(setDiagnostics(view.state, checked.problems.map(diagnostic)), {
    effects: recolour.of(Decoration.set(coloured)),
  });
}

/** For a Tab that comes before the list does. What has been typed after it in the meantime stays. */
async function takeFirst(view: EditorView, complete: CompletionSource): Promise<void> {
  const { state } = view;
  const to = state.selection.main.head;
  closeCompletion(view);
  const found = await complete(new CompletionContext(state, to, false));
  if (!found?.options[0] || view.state.sliceDoc(0, to) !== state.sliceDoc(0, to)) return;
  const changes = view.state.changes({ from: found.from, to, insert: found.options[0].label });
  view.dispatch({ changes, selection: view.state.selection.map(changes, 1) });
}

function takeCompletion(view: EditorView, complete: CompletionSource): boolean {
  const status = completionStatus(view.state);
  if (status === "pending") void takeFirst(view, complete);
  if (status !== "active") return status === "pending";
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

export function assistance(assistant: Assistant): Extension {
  const complete = async ({ state, pos, explicit }: CompletionContext) => {
    if (!explicit && !/[\p{L}\p{N}_.`"]/u.test(state.sliceDoc(pos - 1, pos))) return null;
    const request = { before: assistant.before(), script: state.doc.toString(), at: pos };
    const { from, options } = await assistant.engine.ask("complete", request);
    return { from, filter: false, options: options.map((it) => ({ ...it, detail: it.detail ?? undefined })) };
  };
  const describe = async ({ state }: EditorView, at: number) => {
    const found = await assistant.engine.ask("hover", {
      before: assistant.before(),
      script: state.doc.toString(),
      at,
    });
    return (
      found && { pos: found.from, end: found.to, create: () => ({ dom: box("description", markup(found)) }) }
    );
  };
  return [
    colours,
    // Enter ends the line unless the user has moved into the list.
    autocompletion({ override: [complete], selectOnOpen: false, icons: false, interactionDelay: 0 }),
    keymap.of([{ key: "Tab", run: (view) => takeCompletion(view, complete) }]),
    hoverTooltip(describe, { hideOnChange: true, hoverTime: 600 }),
  ];
}
