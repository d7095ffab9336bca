// The language's answers, in CodeMirror's terms.

import type { Completion as Option, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import type { Diagnostic as Mark } from "@codemirror/lint";
import { RangeSetBuilder, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Calls, Completion, Diagnostic, Position } from "./protocol.ts";

export const isError = (diagnostic: Diagnostic): boolean => diagnostic.severity === 1;

export function offset(text: Text, { line, character }: Position): number {
  const { from, to } = text.line(Math.max(1, Math.min(line + 1, text.lines)));
  return Math.min(from + character, to);
}

export function mark(text: Text, diagnostic: Diagnostic): Mark {
  const { range, message } = diagnostic;
  return { from: offset(text, range.start), to: offset(text, range.end), message, severity: isError(diagnostic) ? "error" : "warning" };
}

const setColours = StateEffect.define<DecorationSet>();

/** The old colours move with the text until new ones come. */
export const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) => effects.find((effect) => effect.is(setColours))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** Each token is five numbers: its line and its column, counted from the one before, its length, its type, and a spare. */
export function colouring(text: Text, { types, tokens }: ReturnType<Calls["colours"]>): StateEffect<DecorationSet> {
  const [built, styles] = [new RangeSetBuilder<Decoration>(), types.map((type) => Decoration.mark({ class: `as-${type}` }))];
  let [line, character] = [0, 0];
  for (let index = 0; index < tokens.data.length; index += 5) {
    const [lines = 0, columns = 0, length = 0, type = 0] = tokens.data.slice(index, index + 4);
    [line, character] = [line + lines, lines > 0 ? columns : character + columns];
    const [from, to] = [offset(text, { line, character }), offset(text, { line, character: character + length })];
    if (from < to) built.add(from, to, styles[type] as Decoration);
  }
  return setColours.of(built.finish());
}

export async function complete(
  context: CompletionContext,
  ask: (line: number, character: number) => Promise<Completion[]>,
): Promise<CompletionResult | null> {
  const [text, word] = [context.state.doc, context.matchBefore(/[\p{L}\p{N}_]+/u)];
  if (!word && !context.explicit && !context.matchBefore(/\./)) return null;
  const line = text.lineAt(context.pos);
  const items = await ask(line.number - 1, context.pos - line.from);
  const options = items.map(({ label, detail, documentation, textEdit }): Option => {
    return { label: textEdit?.newText ?? label, detail, info: documentation };
  });
  // Paths all replace the same text.
  const range = items[0]?.textEdit?.range;
  if (range) return { from: offset(text, range.start), to: offset(text, range.end), options, filter: false };
  return { from: word?.from ?? context.pos, options, validFor: /^[\p{L}\p{N}_]*$/u };
}
