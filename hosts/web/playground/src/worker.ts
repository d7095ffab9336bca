// All that reads or runs rules happens here, so that the page never waits for it.

import init, { Project, type Study } from "../engine/built/engine.js";
import type { Reply, Request } from "./protocol.ts";

let project: Project | undefined;
let study: Study | undefined;
let previous: Promise<void> = Promise.resolve();

async function answer({ module, files, call, values }: Request): Promise<string | undefined> {
  if (module) await init({ module_or_path: module });
  if (files) {
    project?.free();
    // Half of a surrogate pair is no text to Rust.
    project = new Project(JSON.stringify(files.map((file) => file.map((part) => part.replace(/\p{Cs}/gu, "\ufffd")))));
  }
  if (call === "advance") return study?.advance(...(values as [number]));
  if (call !== "study") return (project?.[call] as (...values: unknown[]) => string).apply(project, values);
  study?.free();
  study = project?.study(...(values as [string, number]));
  return undefined;
}

const reply = (message: Reply): void => self.postMessage(message);

// Replies keep the order of the requests, even while the module is starting.
self.onmessage = ({ data }: MessageEvent<Request>): void => {
  previous = previous
    .then(() => answer(data))
    .then((answer = "null") => reply({ answer }), (error: unknown) => reply({ error: String(error) }));
};
