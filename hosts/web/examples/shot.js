// A soldier's shot at a trooper behind half cover: its odds, and the shot itself.
//
// node shot.js content/cookbook/mechanics/odds.ledger

import { readFileSync } from "node:fs";
import { Bundle, World } from "ledger-rules";
import { compile } from "ledger-rules/compiler";

const { bytes, diagnostics } = compile("odds.ledger", { "odds.ledger": readFileSync(process.argv[2] ?? "odds.ledger") });
if (!bytes) throw new Error(diagnostics.map((diagnostic) => diagnostic.text).join("\n"));

const world = new World(new Bundle(bytes), 1);
const soldier = world.make("Soldier", { at: [0, 0], with: { team: world.make("Side") } });
const trooper = world.make("Trooper", { at: [7, 0], with: { team: world.make("Side") } });
const shot = { actor: soldier, ability: "Shoot", target: trooper, facts: { Sight: 1, Cover: 1 } };

for (const [band, odds] of Object.entries(world.forecast(shot))) {
  console.log(`${band} ${Math.round(odds.value * 100)}%`);
}
const outcome = world.order(shot);
console.log(`${outcome.bands[0]}: the trooper has ${world.pool(trooper, "Health")} left`);
console.log(`Again: ${world.check(shot)?.kind}`);
