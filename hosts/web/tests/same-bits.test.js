// The wars of tools/same-bits, call for call, which must end with the hashes that every other platform has.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as whole from "ledger-rules";
import * as lean from "ledger-rules/lean";
import { built, read } from "./common.js";

const [ARMY, CROWD, FIELD, ONE] = [150, 900, 24, 10_000];

class War {
  choices = 1n;

  constructor({ Bundle, World }, bytes) {
    this.rules = new Bundle(bytes);
    this.world = new World(this.rules, 0x5eed);
    this.world.setLimits({ steps: 1200 });
    this.world.setFact("Sight", null, null, 1);
    this.sides = [0, 1, 2].map(() => this.world.make("Side"));
    // The lean module doesn't list abilities, so the other reads them from its save.
    const wholeRules = new whole.Bundle(bytes);
    this.abilities = (unit) => {
      if (this.world.abilities) return this.world.abilities(unit);
      const copy = whole.World.load(wholeRules, this.world.save());
      const abilities = copy.abilities(unit);
      copy.free();
      return abilities;
    };
  }

  below(bound) {
    this.choices = BigInt.asUintN(64, this.choices * 6364136223846793005n + 1n);
    return Number(this.choices >> 33n) % bound;
  }

  oneOf = (items) => items[this.below(items.length)];
  number = (bound) => this.below(bound * ONE) / ONE;
  point = () => [this.number(FIELD) - FIELD / 2, this.number(FIELD) - FIELD / 2];
  fighters = () => this.world.units().filter((unit) => !this.sides.includes(unit));

  recruit(archetype) {
    this.world.make(archetype, { with: { team: this.oneOf(this.sides), Vigour: this.number(20) }, at: this.point() });
  }

  reinforce() {
    for (const unit of this.fighters()) {
      if (!this.world.isAlive(unit) && this.below(3) === 0) this.world.unmake(unit);
    }
    for (let count = this.fighters().length; count < ARMY; count++) this.recruit(this.oneOf(["Soldier", "Soldier", "Mage"]));
    const fighters = this.fighters();
    for (let count = 0; count < 20; count++) {
      const [from, to] = [this.oneOf(fighters), this.oneOf(fighters)];
      this.world.setFact("Cover", null, to, this.number(2));
      this.world.setFact("Sight", from, to, 0);
    }
  }

  takeTurns() {
    const fighters = this.fighters();
    const aims = { point: this.point, cell: this.point, unit: () => this.oneOf(fighters) };
    for (const actor of fighters) {
      if (!this.world.contains(actor)) continue;
      this.world.startTurn(actor);
      const abilities = this.abilities(actor);
      for (let count = 0; count < 2; count++) {
        const ability = this.oneOf(abilities);
        this.world.order({ actor, ability, target: aims[this.rules.targetKind(ability)]?.() });
      }
      if (this.world.contains(actor)) this.world.endTurn(actor);
    }
  }

  volleyAndWait() {
    const actors = this.fighters();
    const [targets, Cover, points] = [() => this.oneOf(actors), () => this.number(2), this.point].map((make) => actors.map(make));
    this.world.orderBatch({ ability: "Shoot", actors: new BigUint64Array(actors), targets, facts: { Cover } });
    this.world.orderBatch({ ability: "Walk", actors, points });
    this.world.advance(1 + this.below(12));
  }

  play(isRealTime) {
    for (let round = 0; round < (isRealTime ? 5 : 30); round++) {
      this.reinforce();
      this.takeTurns();
      this.volleyAndWait();
    }
    if (!isRealTime) {
      this.fighters().forEach((unit) => this.world.unmake(unit));
      for (let count = 0; count < CROWD; count++) this.recruit("Creature");
      for (let round = 0; round < 4; round++) this.volleyAndWait();
    }
    return this.world.stateHash();
  }
}

const wars = String(read("tools/same-bits/expected.txt")).trim().split("\n").map((line) => line.split(" "));
for (const [[name, , hash], module] of [[wars[0], whole], [wars[1], whole], [wars[1], lean]]) {
  test(`${name}.ledger ends with its hash in the ${module === lean ? "lean" : "whole"} module`, () => {
    assert.equal(new War(module, built(read(`tools/same-bits/${name}.ledger`))).play(name === "real-time"), BigInt(`0x${hash}`));
  });
}
