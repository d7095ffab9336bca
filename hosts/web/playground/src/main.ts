// Starts the playground, and passes each edit on to its parts.

import { BattlePanel } from "./battle.ts";
import { announce, report, type Visit } from "./dom.ts";
import { Editor } from "./editor.ts";
import { FileBar } from "./files.ts";
import { ForecastPanel } from "./forecast.ts";
import { isError } from "./language.ts";
import { PlaysPanel } from "./plays.ts";
import { type Example, Projects } from "./projects.ts";
import { Runner } from "./runner.ts";

/** Edits that come closer together than this, in milliseconds, are checked as one. */
const TYPING_PAUSE = 120;

async function download(name: string): Promise<Response> {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name} is missing`);
  return response;
}

function start(module: WebAssembly.Module, examples: Example[]): Promise<void> {
  // Each part has a worker, so that slow rules in one hold up no other.
  const language = new Runner(module);
  const visit: Visit = (...place) => editor.visit(...place);
  const forecast = new ForecastPanel(new Runner(module), visit);
  const plays = new PlaysPanel(new Runner(module), visit);
  const battle = new BattlePanel(new Runner(module), visit);
  let [timer, isChecking, isEdited] = [0, false, false];

  const editor = new Editor(language, {
    edited() {
      projects.edit(editor.files);
      battle.suspend();
      isEdited = true;
      clearTimeout(timer);
      timer = window.setTimeout(check, TYPING_PAUSE);
    },
    switched: () => bar.refresh(),
    moved: (file, line) => forecast.follow(file, line),
  });
  const bar = new FileBar(editor);
  const projects = new Projects(examples, (files) => {
    [forecast, plays, battle].forEach((panel) => panel.clear());
    language.stop();
    isEdited = false;
    editor.open(files);
    bar.setDiagnostics(new Map());
    check();
  });

  function suspend(why: string): void {
    forecast.suspend();
    plays.suspend(why);
  }

  /** Checks never queue up: one that ends out of date starts the next. */
  function check(): void {
    const { files } = editor;
    if (isChecking) return;
    isChecking = true;
    editor.paint();
    Promise.all([language.ask(files, "diagnostics"), language.ask(files, "outline")])
      .then(([diagnostics, outline]) => {
        if (files !== editor.files) return;
        bar.setDiagnostics(new Map(Object.entries(diagnostics)));
        if (Object.values(diagnostics).flat().some(isError)) {
          suspend("waiting for the errors to be mended");
        } else {
          forecast.show(files, outline.orders, isEdited ? [editor.path, editor.line] : undefined);
          plays.show(files, outline);
          battle.show(files, outline.battles);
        }
      })
      .catch(report(suspend))
      .finally(() => {
        isChecking = false;
        if (files !== editor.files) check();
      });
  }

  return projects.start();
}

Promise.all([
  download("engine.wasm").then(async (response) => WebAssembly.compile(await response.arrayBuffer())),
  download("examples.json").then((response) => response.json() as Promise<Example[]>),
])
  .then((parts) => start(...parts))
  .catch(report((message) => announce(`The playground couldn't start: ${message}.`)));
