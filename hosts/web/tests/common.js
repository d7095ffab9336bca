import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { compile } from "ledger-rules/compiler";

export const root = join(import.meta.dirname, "../../..");
export const read = (path) => readFileSync(join(root, path));

/** Runs one of the native commands. */
export function native(command, ...words) {
  return execFileSync(join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "debug", command), words, { cwd: root });
}

export function filesIn(folder) {
  const entries = readdirSync(join(root, folder), { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(join(root, folder), path), readFileSync(path)]));
}

export function built(text) {
  const { bytes, diagnostics } = compile("rules.ledger", { "rules.ledger": text });
  assert.ok(bytes, diagnostics[0]?.text);
  return bytes;
}
