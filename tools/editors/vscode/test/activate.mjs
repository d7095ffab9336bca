// node activate.mjs EXTENSION: activates a built extension with a mock of VS Code, and prints the command that it starts.

import childProcess from "node:child_process";
import { createRequire, Module } from "node:module";
import { resolve } from "node:path";
import process from "node:process";

/** Any part of it can be read, called or extended. @type {(known?: Record<string | symbol, unknown>) => unknown} */
const mock = (known = {}) =>
  new Proxy(Object.assign(function () {}, known), {
    get: (target, key) => (key in target || typeof key === "symbol" || key === "then" ? Reflect.get(target, key) : mock()),
    apply: () => mock(),
    construct: () => /** @type {object} */ (mock()),
  });

const workspace = mock({ isTrusted: false, workspaceFolders: [], getConfiguration: () => ({ get: () => "" }) });
const vscode = mock({ version: "1.82.0", workspace, commands: mock(), window: mock() });
const load = Reflect.get(Module, "_load");
Reflect.set(Module, "_load", (/** @type {string[]} */ ...request) => (request[0] === "vscode" ? vscode : load(...request)));

let isTrusted = false;
Reflect.set(childProcess, "spawn", (/** @type {string} */ command, /** @type {string[]} */ words) => {
  process.stdout.write(isTrusted ? `${command} ${words.join(" ")}\n` : "it started a server in a folder that isn't trusted\n");
  process.exit(isTrusted ? 0 : 1);
});

const extension = createRequire(import.meta.url)(resolve(process.argv[2] ?? "."));
await extension.activate({ subscriptions: [] });
isTrusted = Reflect.set(/** @type {object} */ (workspace), "isTrusted", true);
await extension.activate({ subscriptions: [] });
process.exit(1);
