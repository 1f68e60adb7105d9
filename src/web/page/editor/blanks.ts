// The `???` of a handout, which an answer replaces as a whole.

import { EditorSelection, EditorState, type Line, type SelectionRange } from "@codemirror/state";

const BLANK = "???";

/** Question marks in a comment or in quotes are only text. */
function blankIn({ text, from }: Line): SelectionRange | undefined {
  const before = /^[^#"?]*(?=\?\?\?)/.exec(text)?.[0];
  if (before === undefined) return undefined;
  return EditorSelection.range(from + before.length, from + before.length + BLANK.length);
}

/** The first after the cursor, or else the first of all. */
export function nextBlank({ doc, selection }: EditorState): SelectionRange | undefined {
  const blanks = Array.from({ length: doc.lines }, (_, place) => blankIn(doc.line(place + 1)) ?? []).flat();
  return blanks.find((blank) => blank.from >= selection.main.to) ?? blanks[0];
}

/** A click on a blank selects it, so that typing doesn't land among its question marks. */
export const selectsBlanks = EditorState.transactionFilter.of((change) => {
  const { empty, head } = change.newSelection.main;
  const blank = change.isUserEvent("select.pointer") && empty && blankIn(change.newDoc.lineAt(head));
  return blank && blank.from <= head && head <= blank.to ? [change, { selection: blank }] : change;
});
