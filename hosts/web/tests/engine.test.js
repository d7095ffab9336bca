// The playground's module, which is the whole of Ledger built small for a 32-bit machine.

import assert from "node:assert/strict";
import { test } from "node:test";
import { initSync, Project } from "../playground/engine/built/engine.js";
import { filesIn, native, read } from "./common.js";

initSync({ module: read("hosts/web/playground/site/engine.wasm") });
const projectOf = (files) => new Project(JSON.stringify(files));

function assertPasses(title, files) {
  const project = projectOf(files);
  const { plays, battles } = JSON.parse(project.outline());
  const blocks = [...plays, ...battles];
  assert.deepEqual(new Set(blocks.map(({ file }) => file)), new Set(files.map(([path]) => path).filter((path) => path.endsWith(".play"))), title);
  assert.deepEqual(blocks.flatMap(({ file, line }) => JSON.parse(project.play(file, line))), [], title);
  return project;
}

test("the language's cases pass", () => {
  const files = Object.entries(filesIn("tests/conformance")).filter(([path]) => !path.startsWith("errors"));
  assertPasses("conformance", files.map(([path, bytes]) => [path, String(bytes)])).free();
});

test("every example is whole, has no warning, and passes", () => {
  const examples = JSON.parse(read("hosts/web/playground/site/examples.json"));
  assert.equal(new Set(examples.map(({ title }) => title)).size, examples.length);
  for (const { title, files } of examples) {
    const project = assertPasses(title, files);
    assert.deepEqual(Object.values(JSON.parse(project.diagnostics())).flat(), [], title);
    project.free();
  }
});

test("a battle in passes has the figures of `ledger sim`", () => {
  const files = Object.entries(filesIn("tools/cli/starter")).map(([path, bytes]) => [path, String(bytes)]);
  const study = projectOf(files).study("battle.play", 3);
  const { findings } = JSON.parse([1, 9, 490].map((trials) => study.advance(trials)).at(-1));
  const report = JSON.parse(native("ledger", "sim", "tools/cli/starter/battle.play", "--trials", "500", "--json"));
  const [{ sides, rounds, units }] = report.battles[0].points;
  assert.deepEqual([findings.sides, findings.rounds, findings.units], [sides, rounds, units]);
});
