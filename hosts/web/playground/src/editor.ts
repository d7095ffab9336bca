// The files, each with its own undo history, and the one that is shown.

import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { announce, find, report } from "./dom.ts";
import { colouring, colours, complete, mark, offset } from "./language.ts";
import { isSource } from "./paths.ts";
import type { Calls, Diagnostic, Files } from "./protocol.ts";
import type { Runner } from "./runner.ts";

export interface Listener {
  edited(): void;
  /** The list of files has changed, or another is shown. */
  switched(): void;
  moved(file: string, line: number): void;
}

export class Editor {
  /** A new list after each change, so that an answer can tell whether it is out of date. */
  files: Files = [];
  path = "";
  private states = new Map<string, EditorState>();
  private readonly view = new EditorView({ parent: find("#editor") });
  private readonly extensions: Extension;

  constructor(private readonly runner: Runner, private readonly listener: Listener) {
    const completions = async (line: number, character: number) =>
      isSource(this.path) ? runner.ask(this.files, "complete", this.path, line, character) : [];
    this.extensions = [
      lineNumbers(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      history(),
      colours,
      autocompletion({ override: [(context) => complete(context, completions)], icons: false }),
      keymap.of([{ key: "Tab", run: acceptCompletion }, indentWithTab, ...defaultKeymap, ...historyKeymap, ...lintKeymap, ...searchKeymap]),
      // On a Mac these keys type a letter, so they are known by their place.
      EditorView.domEventHandlers({
        keydown: (event) => event.code === "KeyF" && event.altKey && event.shiftKey && !event.ctrlKey && (this.format(), true),
      }),
      EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "The file's text" }),
      EditorView.updateListener.of(({ state, docChanged, selectionSet }) => {
        this.states.set(this.path, state);
        if (docChanged) this.changed();
        else if (selectionSet) listener.moved(this.path, this.line);
      }),
    ];
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** The cursor's. */
  get line(): number {
    const { doc, selection } = this.view.state;
    return doc.lineAt(selection.main.head).number;
  }

  has(path: string): boolean {
    return this.states.has(path);
  }

  open(files: Files): void {
    this.states = new Map(files.map(([path, text]) => [path, this.stateOf(text)]));
    this.gather();
    this.show();
  }

  /** By default, the first. */
  show(path = this.files[0]?.[0] ?? ""): void {
    this.path = path;
    this.view.setState(this.states.get(path) ?? this.stateOf(""));
    this.view.dispatch({ scrollIntoView: true });
    this.paint();
    this.listener.switched();
  }

  visit(path: string, line: number, character = 0): void {
    if (!this.has(path)) return;
    if (path !== this.path) this.show(path);
    const anchor = offset(this.view.state.doc, { line: line - 1, character });
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.view.focus();
  }

  add(path: string, text: string): void {
    this.states.set(path, this.stateOf(text));
    this.changed();
    this.visit(path, this.states.get(path)?.doc.lines ?? 1);
  }

  rename(path: string): void {
    this.states = new Map([...this.states].map(([own, state]) => [own === this.path ? path : own, state]));
    this.changed();
    this.show(path);
  }

  remove(): void {
    this.states.delete(this.path);
    this.changed();
    this.show();
    this.view.focus();
  }

  mark(diagnostics: Diagnostic[]): void {
    const { state } = this.view;
    this.view.dispatch(setDiagnostics(state, diagnostics.map((diagnostic) => mark(state.doc, diagnostic))));
  }

  /** Colours the file that is shown. */
  paint(): void {
    this.ask("colours", (answer) => this.view.dispatch({ effects: colouring(this.view.state.doc, answer) }));
  }

  format(): void {
    if (!isSource(this.path)) announce("Only .ledger and .play files can be formatted.");
    this.ask("format", (answer) => {
      if ("why" in answer) return announce(`This file can't be formatted: ${answer.why}.`);
      if (answer.text === this.text) return announce("This file is already formatted.");
      const { doc } = this.view.state;
      const changes = this.view.state.changes({ from: 0, to: doc.length, insert: answer.text });
      const line = this.line - 1;
      this.view.dispatch({ changes, selection: { anchor: offset(changes.apply(doc), { line, character: Infinity }) } });
    });
  }

  /** Asks about the file that is shown, and drops an answer that comes too late. */
  private ask<C extends "colours" | "format">(call: C, use: (answer: ReturnType<Calls[C]>) => void): void {
    const { files, path } = this;
    if (!isSource(path)) return;
    this.runner
      .ask(files, call, ...([path] as Parameters<Calls[C]>))
      .then((answer) => files === this.files && path === this.path && use(answer))
      .catch(report(announce));
  }

  private stateOf(text: string): EditorState {
    return EditorState.create({ doc: text, extensions: this.extensions });
  }

  private gather(): void {
    this.files = [...this.states].map(([path, state]) => [path, state.doc.toString()]);
  }

  private changed(): void {
    this.gather();
    this.listener.edited();
  }
}
