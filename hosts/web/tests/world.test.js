import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import init, { Bundle, World } from "ledger-rules";
import { built, read } from "./common.js";
import { assertAllWasTyped } from "./typed.js";

const rulesOf = (name) => new Bundle(built(read(name === "odds" ? "content/cookbook/mechanics/odds.ledger" : `hosts/fixtures/${name}.ledger`)));
const exact = ({ numerator, denominator }) => `${numerator}/${denominator}`;

/** A world that logs everything, with a unit of each archetype on a side of its own. */
function scene(name, ...archetypes) {
  const rules = rulesOf(name);
  const world = new World(rules, 1);
  const enlist = (archetype, x) => world.make(archetype, { at: [x, 0], with: { team: world.make("Side") } });
  const units = archetypes.map(([archetype, x]) => enlist(archetype, x));
  world.log({ causes: true });
  return { rules, world, units, kinds: () => world.drainEvents().map((event) => event.kind) };
}

function range() {
  const { units: [actor, target], ...rest } = scene("odds", ["Soldier", 0], ["Trooper", 7]);
  return { ...rest, actor, target, shot: { actor, ability: "Shoot", target, facts: { Sight: 1, Cover: 1 } } };
}

test("the shot has exact odds, with their reasons", async () => {
  await init();
  const { world, target, shot } = range();
  const before = world.stateHash();
  assert.deepEqual(Object.entries(world.forecast(shot)).map(([band, odds]) => `${band} ${exact(odds)}`), ["Hit 43/100", "Graze 1/10", "Miss 47/100"]);
  assert.deepEqual(world.explain(shot)[0].bands[0].terms.map((term) => term.value), [75, 0, -20, -12]);
  const measure = { kind: "pool", unit: target, name: "Health" };
  const health = world.distribution(shot, measure);
  assert.deepEqual([health.values.map(({ value }) => value), exact(health.mean)], [[1, 3, 5], "77/25"]);
  assert.deepEqual(world.effects(shot).find((effect) => effect.measure.unit === target), { measure, now: 5, after: health });
  const estimate = world.sample(shot, { kind: "entered", name: "Hit" }, 4000, 7n);
  assert.ok(Math.abs(estimate.mean - 0.43) < 2 * estimate.margin && estimate.margin < 0.02);
  assert.equal(world.stateHash(), before);
});

test("an order is done or refused", () => {
  const { world, actor, target, shot } = range();
  const blind = { ...shot, facts: {} };
  assert.deepEqual(world.order(blind).refusal, { kind: "Requirement", reason: "no line of sight" });
  assert.throws(() => world.forecast(blind), { name: "Refused", message: "Requirement: no line of sight" });
  assert.deepEqual(world.order(shot), { isDone: true, isCancelled: false, refusal: null, bands: ["Hit"], question: null });
  const damaged = world.drainEvents().find((event) => event.kind === "Damaged");
  assert.deepEqual([damaged.victim, damaged.dealer, damaged.amount, damaged.ability], [target, actor, 4, "Shoot"]);
  assert.equal(world.check(shot).kind, "CannotAfford");
  assert.deepEqual(world.quote(shot).costs.map((cost) => [cost.pool, cost.isAffordable]), [["Actions", false]]);
});

test("a batch does what its orders would", () => {
  const { world, actor, target, shot } = range();
  const copy = world.copy();
  const outcomes = world.orderBatch({ ability: "Shoot", actors: [actor, actor], targets: [target, target], facts: { Sight: [1, 1], Cover: [1, 1] } });
  assert.deepEqual(outcomes, { isDone: [true, false], band: ["Hit", null] });
  copy.order({ ...shot, get target() { return copy.units().at(-1); } });
  assert.equal(world.stateHash(), copy.stateHash());
});

test("facts come from answers, callbacks and maps", () => {
  const { world, actor, target } = range();
  const shot = { actor, ability: "Shoot", target };
  world.setFact("Sight", null, target, 1);
  world.setFactCallback("Cover", ({ toPlace }) => (toPlace[0] > 5 ? 2 : null));
  assert.equal(exact(world.forecast(shot).Hit), "23/100");
  world.setFactCallback("Cover", () => world.clock);
  assert.throws(() => world.forecast(shot), { name: "LedgerError", message: /callback/ });
  world.setFactCallback("Cover", () => "half");
  assert.throws(() => world.forecast(shot), TypeError);
  ["Cover", "Sight"].forEach((fact) => world.clearFact(fact));
  world.setMapFact("Sight", "........", { sight: "#" });
  assert.equal(exact(world.forecast(shot).Hit), "63/100");
  world.setMapFact("Sight", "...#....", { sight: "#" });
  assert.equal(world.check(shot).kind, "Requirement");
});

test("a world is saved, rolled back, reseeded and reloaded", () => {
  const { rules, world, actor, shot } = range();
  const [copy, loaded] = [world.copy(), World.load(rules, world.save().buffer)];
  [world, loaded].forEach((each) => each.order(shot));
  assert.equal(loaded.stateHash(), world.stateHash());
  world.rollBack(copy);
  assert.equal(world.stateHash(), copy.stateHash());
  world.reseed(2);
  assert.notEqual(world.stateHash(), copy.stateHash());
  assert.match(world.reload(new Bundle(built(`${read("content/cookbook/mechanics/odds.ledger")}\nstat Luck\n`))), /Luck/);
  assert.equal(world.stat(actor, "Luck"), 0);
  const damaged = world.save().map((byte, index) => (index === 40 ? ~byte : byte));
  assert.throws(() => World.load(rules, damaged), { name: "LedgerError" });
});

test("the released bundle and save open", () => {
  const world = World.load(new Bundle(read("tests/trust/tests/golden/rules.lbc")), read("tests/trust/tests/golden/world.sav"));
  assert.equal(world.stateHash(), 0x515f_a889_b4b7_cbc5n);
});

test("units are changed and read", () => {
  const { rules, world, units: [mage, imp], kinds } = scene("screen", ["Mage", 0], ["Imp", 3]);
  world.setBase(mage, "Reach", 1.23456);
  world.setPool(mage, "Mana", 30);
  world.give(mage, "Mana", 5);
  world.take(mage, "Mana", 2);
  assert.deepEqual([world.base(mage, "Reach"), world.pool(mage, "Mana"), world.poolMax(mage, "Mana")], [1.2346, 33, 50]);
  const ring = world.make("Ring", { owner: mage });
  world.put(ring, mage, "Worn");
  assert.deepEqual([world.things(), world.zone(mage, "Worn"), world.owner(ring), world.archetype(ring)], [[ring], [ring], mage, "Ring"]);
  assert.deepEqual(world.explainStat(mage, "Thrift").parts.map((part) => [part.change, part.thing]).at(-1), [5, ring]);
  world.apply(imp, "Ward");
  world.order({ actor: mage, ability: "Firebolt", target: imp });
  world.setCooldown(mage, "Firebolt", { ticks: 7 });
  assert.deepEqual([world.stacks(imp, "Burning"), world.hasTag(imp, "Fire"), world.cooldown(mage, "Firebolt")], [1, true, { ticks: 7 }]);
  assert.deepEqual([world.startTurn(mage), world.endTurn(mage), world.advance(3), world.clock], [0, 0, 0, 3]);
  world.remove(imp, "Ward");
  world.deal(imp, 99, { tags: ["Fire"], dealer: mage });
  assert.deepEqual([world.isAlive(imp), world.contains(imp)], [false, true]);
  world.revive(imp, 2);
  world.setPlace(imp, [1, 2]);
  world.setLink(imp, "team", world.side(mage));
  assert.deepEqual([world.place(imp), world.link(imp, "team")], [[1, 2], world.side(mage)]);
  world.unmake(imp);
  assert.ok(!world.units().includes(imp));
  const logged = kinds();
  assert.deepEqual(["BaseChanged", "Put", "DamageChanged", "Died", "Overkill", "Revived", "Moved", "Unmade"].filter((kind) => !logged.includes(kind)), []);
  assert.deepEqual([rules.constant("Burst"), rules.names("zone"), rules.targetKind("Nova")], [2, ["Worn"], "point"]);
  assert.deepEqual(world.abilities(mage), ["Firebolt", "Nova", "Mend"]);
});

test("statuses and events carry values, and casts land later", () => {
  const { world, units: [priest, foe], kinds } = scene("spells", ["Priest", 0], ["Priest", 2]);
  world.apply(priest, "Ward", { source: foe, lasting: { ticks: 9 }, values: { absorb: 3, guard: foe, anchor: [1, 2] } });
  const [{ values, left, source }] = world.statuses(priest);
  assert.deepEqual([values, left, source], [{ absorb: 3, guard: foe, anchor: [1, 2] }, { ticks: 9 }, foe]);
  assert.deepEqual(world.raise(priest, "Healed", { values: { amount: 8 }, raiser: foe }), { amount: 4, healer: null, spot: null });
  const meteor = { actor: priest, ability: "Meteor", target: foe };
  world.setForecastHorizon(5);
  assert.equal(world.distribution(meteor, { kind: "pool", unit: foe, name: "Health" }).mean.value, 40);
  world.order(meteor);
  assert.deepEqual([world.advanceWithin(5, 1e9), world.pool(foe, "Health")], [{ isDone: true, ticksLeft: 0, overruns: 0 }, 40]);
  world.apply(priest, "Silenced");
  assert.deepEqual([world.order(meteor).isCancelled, world.raise(priest, "Healed")], [true, null]);
  assert.deepEqual(kinds().filter((kind) => ["Raised", "Cancelled"].includes(kind)), ["Raised", "Cancelled"]);
});

test("an order asks its questions, and a unit lists and picks its options", () => {
  const { world, units: [hero] } = scene("cards", ["Hero", 0], ["Hero", 2]);
  const { question } = world.order({ actor: hero, ability: "Draw", asking: true });
  assert.deepEqual([question.name, question.candidates.length], ["shed", 4]);
  const surge = { actor: hero, ability: "Surge", asking: true };
  assert.deepEqual(world.order(surge).question, { name: "spent", of: hero, default: 2, lowest: 2, highest: 4 });
  assert.deepEqual(new Set(world.options(hero).map((own) => own.ability)), new Set(["Draw", "Step", "Jab", "Surge"]));
  assert.ok(world.options(hero).every((order) => world.check(order) === null));
  assert.equal(world.choose(hero, { seed: 1, best: 100_000 }).ability, "Jab");
  assert.equal(world.check(world.choose(hero, { seed: 1, search: 20 })), null);
  assert.ok(world.order({ ...surge, answers: [["spent", 3]] }).isDone);
  assert.equal(world.stat(hero, "Might"), 3);
});

test("texts have the rules' own numbers", () => {
  const rules = rulesOf("texts");
  const world = new World(rules);
  const mage = world.make("Mage");
  world.apply(mage, "Rage", { values: { heat: 7 } });
  assert.deepEqual(rules.describe("ability", "Bolt"), { title: "Storm Bolt", notes: { icon: "bolt.png", volume: 0.5 } });
  assert.equal(world.abilityText({ actor: mage, ability: "Bolt", answers: [["charge", 2]] }).text, "Deals 10 in 2 blows.");
  assert.equal(world.statusText(mage, "Rage").text, "Burns at 7.");
  assert.deepEqual(world.unitText(mage).pieces[1], { value: 5, unmodified: 3, source: "holder.Might" });
});

test("limits are met with their causes", () => {
  const world = new World(rulesOf("limits"));
  const actor = world.make("Miser");
  world.log();
  world.order({ actor, ability: "Hoard" });
  assert.ok(world.drainEvents().some((event) => event.kind === "Capped" && event.line.line === 17));
  world.setForecastLimits(10, 100);
  assert.throws(() => world.distribution({ actor, ability: "Gamble" }, { kind: "stat", unit: actor, name: "Gold" }), { name: "TooWide" });
  world.setLimits({ steps: 100, units: 1 });
  assert.equal(world.order({ actor, ability: "Spin" }).refusal.kind, "Overrun");
  assert.match(world.lastOverrun(), /Spin/);
  assert.throws(() => world.make("Miser"), { name: "LedgerError" });
});

test("a wrong argument is named, and changes nothing", () => {
  const { world, actor, shot } = range();
  const before = world.stateHash();
  const revoked = Proxy.revocable({}, {});
  revoked.revoke();
  for (const [call, message] of [
    [() => world.stat(1, "Aim"), /a unit, not the number 1/],
    [() => world.stat(actor), /a string, not undefined/],
    [() => world.stat(actor, "Aym"), /Aym/],
    [() => world.setBase(actor, "Aim", NaN), /a number that rules can use/],
    [() => world.advance(-1), /a whole number/],
    [() => world.advance(1.5), /a whole number/],
    [() => world.make("Soldier", { at: [1] }), /a place/],
    [() => world.make("Soldier", { with: new Map() }), /a plain object/],
    [() => world.make("Soldier", { with: { Aim: 1, Luck: 2 } }), /Luck/],
    [() => world.order({ ...shot, targt: actor }), /`targt`/],
    [() => world.order(null), /a unit, not undefined/],
    [() => world.orderBatch({ ability: "Shoot", actors: [actor], targets: [] }), /batch/],
    [() => world.orderBatch({ ability: "Shoot" }), /an array, not undefined/],
    [() => world.setPlace(actor), /a place/],
    [() => world.make("Soldier", { with: revoked.proxy }), /a plain object/],
    [() => world.log({ kinds: "Died" }), /an array/],
    [() => new Bundle("rules.lbc"), /a Uint8Array/],
    [() => new Bundle(new Uint8Array(3)), /bundle/],
  ]) {
    assert.throws(call, { message });
  }
  assert.equal(world.stateHash(), before);
});

test("every method has been tried, and gave what its type says", assertAllWasTyped);

test("the modules are about as large as the manual says", () => {
  for (const name of ["lean", "runtime", "compiler"]) {
    const row = new RegExp(`^\\| \`ledger-rules${name === "runtime" ? "" : `/${name}`}\` .*?(\\d+) KB`, "m");
    const kilobytes = Number(String(read("docs/hosts/javascript.md")).match(row)[1]);
    const size = [`${name}.js`, `${name}_bg.wasm`].reduce((sum, file) => sum + gzipSync(read(`hosts/web/dist/${file}`), { level: 9 }).length, 0);
    assert.ok(Math.abs(size / kilobytes / 1000 - 1) < 0.05, `${name} is ${size} bytes`);
  }
});
