import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Bundle, World } from "ledger-rules";
import { compile } from "ledger-rules/compiler";
import { built, filesIn, native } from "./common.js";

test("a bundle has the bytes that ledgerc writes", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "ledger-"));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const game of ["tactics", "deck", "monsters", "arena"]) {
    native("ledgerc", "build", `content/${game}/${game}.ledger`, "-o", join(folder, "rules.lbc"));
    const { bytes } = compile(`${game}.ledger`, filesIn(`content/${game}`));
    assert.ok(readFileSync(join(folder, "rules.lbc")).equals(bytes), game);
  }
});

test("a mistake has its place and its hint", () => {
  const files = { "a.ledger": 'stat Aim\ninclude "in/b.ledger"\n', "in/b.ledger": "archetype Scout\n  base Aym 1\n" };
  const { bytes, diagnostics: [first] } = compile("a.ledger", files);
  assert.deepEqual([bytes, first.severity, first.file, first.line, first.column], [null, "error", "in/b.ledger", 2, 8]);
  assert.match(first.hint, /Aim/);
  assert.match(first.text, /base Aym 1/);
  assert.throws(() => compile("missing.ledger", files), { name: "LedgerError", message: /missing.ledger/ });
  assert.throws(() => compile("a.ledger", files, { mod: [] }), { name: "TypeError", message: /`mod`.*mods/ });
});

test("mods build on a moddable bundle, and constants can be replaced", () => {
  const files = { "a.ledger": "const Edge = 1\nstat Aim\narchetype Scout\n  base Aim Edge\n" };
  const { bytes } = compile("a.ledger", files, { moddable: true });
  const modded = { "a.lbc": bytes, "mod/m.ledger": "archetype Ace from Scout\n" };
  const world = new World(new Bundle(compile("a.lbc", modded, { mods: ["mod/m.ledger"], constants: { Edge: 2.5 } }).bytes));
  assert.equal(world.stat(world.make("Ace"), "Aim"), 2.5);
});

test("the deepest rules don't overflow the stack", () => {
  const blocks = Array.from({ length: 60 }, (_, depth) => `${" ".repeat(depth + 1)}if holder.Aim >= 0\n`).join("");
  const sum = "holder.Aim + ".repeat(2000) + "(".repeat(50) + "1" + ")".repeat(50);
  const rules = `stat Aim\nability Dig\n${blocks}${" ".repeat(61)}set holder.Aim = 1\nability Sum\n set holder.Aim = ${sum}\narchetype Mole\n grants Dig Sum\n`;
  const world = new World(new Bundle(built(rules)));
  const actor = world.make("Mole");
  ["Dig", "Sum"].forEach((ability) => world.order({ actor, ability }));
  assert.equal(world.stat(actor, "Aim"), 2001);
  assert.equal(compile("a.ledger", { "a.ledger": `const A = ${"(".repeat(20_000)}1${")".repeat(20_000)}` }).bytes, null);
});
