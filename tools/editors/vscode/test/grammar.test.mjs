// Runs the grammar through the tokenizer that VS Code uses.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm"));
const path = "syntaxes/ledger.tmLanguage.json";
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => textmate.parseRawGrammar(readFileSync(path, "utf8"), path),
});
const grammar = await registry.loadGrammar("source.ledger-rules");

/**
 * The scoped pieces of a line, each as `text:kind`.
 * @param {string} line
 * @returns {string}
 */
function pieces(line) {
  assert.ok(grammar);
  const scoped = grammar.tokenizeLine(line, null).tokens.filter((token) => token.scopes.length > 1);
  const shown = scoped.map((own) => `${line.slice(own.startIndex, own.endIndex).trim()}:${own.scopes[1].split(".")[0]}`);
  return shown.join(" ");
}

for (const [line, expected] of [
  ["ability Épée # a sword", "ability:keyword Épée:entity # a sword:comment"],
  ["  deal 2d6 to target.max", "deal:keyword 2d6:constant to:keyword target:variable .:punctuation max:variable"],
  ['  requires chance(1.5%) else "no # here"', 'requires:keyword chance:entity 1.5%:constant else:keyword "no # here":string'],
  ["  if not(round(round) > max(own(1)))", "if:keyword not:keyword round:entity round:variable >:keyword max:entity own:entity 1:constant"],
  ["  on enemy turn end", "on enemy turn end:keyword"],
  ["  late before ally Healed", "late before ally:keyword Healed:entity"],
  ["  on struck even dead up to 3 deep", "on struck:keyword even dead:keyword up to:keyword 3:constant deep:keyword"],
  ["event Healed(unit by_whom)", "event:keyword Healed:entity unit:keyword by_whom:variable"],
  ["routine Pay(dice h, dice)", "routine:keyword Pay:entity dice:keyword h:variable dice:variable"],
  ["  let dice = dice(4 of 1d6)", "let:keyword dice:variable =:keyword dice:entity 4:constant of:keyword 1d6:constant"],
  ["  order shuffled", "order:keyword shuffled:keyword"],
  ["  each trial", "each:keyword trial:keyword"],
  ["    optimal", "optimal:keyword"],
  ["  rounds unlimited", "rounds:keyword unlimited:keyword"],
  ["  lasts until source next turn end", "lasts until source next turn end:keyword"],
  ["    Rare weight weight", "Rare:entity weight:keyword weight:variable"],
  ["  after now seconds of Casting", "after:keyword now:variable seconds:keyword of:keyword Casting:entity"],
  ["  let to = total2", "let:keyword to:variable =:keyword total2:variable"],
  ["  take Mana 1 from foe", "take:keyword Mana:entity 1:constant from:keyword foe:variable"],
  ['  expect done from spec: 1 "x', 'expect done:keyword from spec: 1 "x:comment'],
  ['  text "Has {holder.x * 2} {{ #"', 'text:keyword ":string Has:string holder:variable .:punctuation x:variable *:keyword 2:constant {{ #:string ":string'],
  ['  expect text a = "{b}"', 'expect:keyword text:keyword a:variable =:keyword "{b}":string'],
  ["catalog my rules.ledger", "catalog:keyword my rules.ledger:string"],
]) {
  test(line, () => assert.equal(pieces(line), expected));
}
