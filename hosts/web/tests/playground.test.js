// Drives the playground in Chromium. Set CHROMIUM to use one that isn't on PATH, and PLAYGROUND for another folder's files.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { deflateRawSync } from "node:zlib";
import { context as bundler } from "esbuild";
import { chromium } from "playwright-core";
import { built, native, read, root } from "./common.js";

const servers = [await bundler({}), await bundler({})];
const [address, packageAddress] = await Promise.all(
  [process.env.PLAYGROUND ?? join(root, "hosts/web/playground/site"), join(root, "hosts/web/dist")].map(async (servedir, index) => {
    const { port } = await servers[index].serve({ servedir, host: "127.0.0.1", port: 0 });
    return `http://127.0.0.1:${port}/`;
  }),
);
const executablePath = process.env.CHROMIUM ?? String(execFileSync("which", ["chromium"])).trim();
const browser = await chromium.launch({ executablePath });
after(() => Promise.all([browser.close(), ...servers.map((server) => server.dispose())]));

const linkTo = (files) => `${address}#files=${deflateRawSync(JSON.stringify(files)).toString("base64url")}`;
const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const text = (page) => page.locator(".cm-line").allTextContents().then((lines) => lines.join("\n"));
const hitOdds = (page, figure) => shows(page, "#forecast .body:not(.stale) .varied tr", new RegExp(`^Hit${figure}`));

/** A page in a browser with nothing stored. Any uncaught error fails the test. */
async function open(t, url = address, options = {}) {
  const [context, errors] = [await browser.newContext(options), []];
  context.setDefaultTimeout(60_000);
  context.on("weberror", (error) => errors.push(error.error()));
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  t.after(() => context.close().then(() => assert.deepEqual(errors, [])));
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

async function append(page, words) {
  await page.locator(".cm-content").press("Control+End");
  await page.keyboard.insertText(words);
}

test("the forecast, its explanation and the plays follow each edit", async (t) => {
  const page = await open(t);
  await hitOdds(page, "65%");
  await shows(page, "#plays .badge", "4 plays, all passing");
  await shows(page, ".as-keyword", "ability");
  await page.locator(".cm-content").press("Control+End");
  await page.locator(".cm-line", { hasText: "base Skill 75" }).click();
  await page.keyboard.type(" + 15");
  await hitOdds(page, "80%");
  await shows(page, "#forecast .terms tr", "+90holder.Skill");
  await page.locator("#plays .failure", { hasText: "expected Hit = 65%, found 80%" }).click();
  await shows(page, "#files [aria-current=true]", "rules.play");
  await page.locator(".cm-line", { hasText: "act goblin Stab" }).click();
  await hitOdds(page, "50%");
});

test("the shot is an example", async (t) => {
  const page = await open(t);
  await page.selectOption("#projects", { label: "Odds you can show" });
  await shows(page, "#forecast .terms", "fact(Cover, holder, target)");
  await shows(page, "#plays .badge", "all passing");
});

test("the forecast keeps to the order that is being edited", async (t) => {
  const rules = "stat A\nstat B\nability GoA\n  set holder.A = 1d2\nability GoB\n  set holder.B = 1d2\narchetype One\n  grants GoA GoB\n";
  const page = await open(t, linkTo([["a.play", 'catalog a.ledger\nplay "p"\n  make u One\n  act u GoA\n  act u GoA\n'], ["a.ledger", rules]]));
  await shows(page, "#forecast h3", "u.A");
  await page.locator(".cm-line", { hasText: "act u GoA" }).first().click();
  await page.keyboard.press("Backspace");
  await page.keyboard.insertText("B");
  await shows(page, "#forecast h3", "u.B");
  await page.selectOption("#projects", { label: "From a link" });
  await shows(page, "#forecast h3", "u.A");
});

test("errors come as one types, and completion and formatting mend the text", async (t) => {
  const page = await open(t, linkTo([["a.ledger", "stat Strength\n\narchetype   Ogre"]]));
  await shows(page, ".as-keyword", "stat");
  await append(page, "\n    base Strenth 1");
  await shows(page, "#problems .error", /a.ledger:4.*Strenth.*Strength/s);
  await shows(page, ".cm-lintRange-error", "Strenth");
  for (let count = 0; count < 6; count++) await page.keyboard.press("Backspace");
  await page.keyboard.type("e");
  await shows(page, ".cm-tooltip-autocomplete [aria-selected]", "Strength");
  // CodeMirror takes no key in the moment after its list opens.
  await page.waitForTimeout(200);
  await page.keyboard.press("Enter");
  await page.keyboard.type(" 9");
  await page.keyboard.press("Shift+Alt+F");
  await page.waitForFunction(() => !document.querySelector(".cm-content").textContent.includes("   "));
  assert.equal(await text(page), "stat Strength\n\narchetype Ogre\n  base Strength 9\n");
  await page.locator("#problems .error").waitFor({ state: "detached" });
});

test("a battle shows its progress, can be stopped, and ends with its odds", async (t) => {
  const page = await open(t);
  await page.selectOption("#trials", "1000000");
  await page.click("#run");
  await page.waitForFunction(() => document.querySelector("progress").value > 0);
  await page.getByRole("button", { name: "Stop" }).click();
  await shows(page, "#run", "Run");
  assert.doesNotMatch(await page.textContent("#battle .body"), /1,000,000/);
  await page.selectOption("#trials", "1000");
  await page.click("#run");
  await shows(page, "#battle h3", "in 1,000 battles");
  const { sides } = JSON.parse(native("ledger", "sim", "tools/cli/starter/battle.play", "--trials", "1000", "--json")).battles[0].points[0];
  await shows(page, "#battle tr", `castle${(sides[0].odds * 100).toFixed(1)}%`);
});

test("files are added, renamed and removed, and all work is kept", async (t) => {
  const page = await open(t);
  const name = async (action, path) => {
    await page.getByRole("button", { name: action }).click();
    await page.fill("#name", path);
    await page.keyboard.press("Enter");
  };
  await hitOdds(page, "65%");
  await name("New file", "rules.play");
  assert.match(await page.$eval("#name", (input) => input.validationMessage), /Another file/);
  await page.keyboard.press("Escape");
  await name("New file", "more.play");
  await shows(page, "#files [aria-current=true]", "more.play");
  await append(page, 'play "mine"\n  make g Goblin\n  expect g.Health = 6\n');
  await name("Rename", "mine.play");
  await shows(page, "#files", "mine.play");
  await page.reload();
  await shows(page, "#plays .badge", "5 plays, all passing");
  await page.selectOption("#projects", { label: "Odds you can show" });
  await shows(page, "#files", "odds.play");
  await page.selectOption("#projects", { index: 0 });
  await page.getByRole("button", { name: "mine.play" }).click();
  page.on("dialog", (dialog) => dialog.accept());
  await page.click("#remove");
  await shows(page, "#plays .badge", "4 plays, all passing");
  await page.click("#forget");
  await page.locator("optgroup[label='Your work']").waitFor({ state: "detached" });
});

test("two tabs that edit the same work both keep theirs", async (t) => {
  const first = await open(t, linkTo([["a.ledger", "stat A"]]));
  await shows(first, ".cm-line", "stat A");
  await append(first, "1");
  const second = await first.context().newPage();
  await second.goto(address);
  await shows(second, ".cm-line", "stat A1");
  await append(second, "2");
  await first.waitForFunction(() => Object.values(localStorage).join().includes("A12"));
  await append(first, "3");
  await Promise.all([first.reload(), second.reload()]);
  await Promise.all([shows(first, ".cm-line", "stat A13"), shows(second, ".cm-line", "stat A12")]);
});

test("a link holds the files", async (t) => {
  const page = await open(t, address, { permissions: ["clipboard-read", "clipboard-write"] });
  await hitOdds(page, "65%");
  await append(page, "# Épée ⚔ 🐉");
  await page.click("#share");
  await shows(page, "#status", "copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  const other = await open(t, link);
  await hitOdds(other, "65%");
  await other.locator(".cm-content").press("Control+End");
  await shows(other, ".cm-line", "# Épée ⚔ 🐉");
  for (const bad of [link.slice(0, -40), linkTo([["../a.ledger", ""]]), linkTo([["a.ledger", " ".repeat(5_000_000)]]), linkTo({})]) {
    await shows(await open(t, bad), "#status", "damaged or too large");
  }
});

test("text from a link stays text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const rules = `ability Try\n  requires 1 = 2 else "${markup}"\narchetype One\n  grants Try\n`;
  const plays = `catalog a.ledger\nplay "${markup}"\n  make one One\n  act one Try\n`;
  const page = await open(t, linkTo([["a.ledger", rules], [`${markup}.play`, plays], ["__proto__", ""]]));
  for (const part of ["#files", "#plays li", "#plays .failure", "#forecast .note"]) await shows(page, part, markup);
  await append(page, `include "${markup}"`);
  await shows(page, "#problems", markup);
  assert.equal(await page.locator("img[src=x]").count(), 0);
});

test("rules that run on and on hold up neither the page nor the next edit", async (t) => {
  const rules = "stat N\nability Spin\n  repeat 1000\n    repeat 100\n      give N 1 to holder\narchetype Top\n  grants Spin\n  every 1 tick\n    act holder Spin\n";
  const plays = `catalog a.ledger\n${Array.from({ length: 200 }, (_, n) => `play "${n}"\n  make top Top\n  wait 100000000 ticks\n`).join("")}`;
  const page = await open(t, linkTo([["a.play", plays], ["a.ledger", rules]]));
  await shows(page, "#plays .badge", "running");
  await page.locator(".cm-content").press("Control+a");
  await page.keyboard.insertText('catalog a.ledger\nplay "short"\n  make top Top\n  expect top.N = 0\n');
  await shows(page, "#plays .badge", "1 play, all passing");
});

test("the keyboard reaches everything, past the editor", async (t) => {
  const page = await open(t);
  await shows(page, "#plays .badge", "all passing");
  const [before, reached] = [await text(page), []];
  while (reached.at(-1) !== "run" && reached.length < 40) {
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    reached.push(await page.evaluate(() => document.activeElement.id || document.activeElement.ariaLabel));
  }
  const wanted = ["projects", "share", "The file's text", "format", "add", "The order to forecast", "battles", "run"];
  assert.deepEqual(reached.filter((name) => wanted.includes(name)), wanted);
  assert.equal(await text(page), before);
  await page.keyboard.press("Enter");
  await shows(page, "#battle h3", "in 10,000 battles");
});

test("it fits a phone, in light and in dark", async (t) => {
  const brightness = [];
  for (const colorScheme of ["light", "dark"]) {
    const page = await open(t, address, { colorScheme, viewport: { width: 360, height: 700 }, isMobile: true, hasTouch: true });
    await page.selectOption("#projects", { label: "Tactics" });
    await shows(page, "#forecast h3", "Health");
    await page.getByRole("button", { name: "gear.play", exact: true }).tap();
    await shows(page, ".cm-line", "catalog");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    brightness.push(await page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0])));
  }
  assert.ok(brightness[0] > 200 && brightness[1] < 50);
});

test("a page of `ledger doc` opens its example, tables and maps included", async (t) => {
  const site = mkdtempSync(join(tmpdir(), "ledger-"));
  t.after(() => rmSync(site, { recursive: true }));
  for (const [folder, name, file] of [["cookbook", "spreadsheets", "spreadsheets.csv"], ["tactics", "tactics", "yard.txt"]]) {
    native("ledger", "doc", `content/${folder}`, "-o", site, "--playground", address);
    const page = await open(t, pathToFileURL(join(site, `${name}.html`)).href);
    await page.getByRole("link", { name: "Open in the playground" }).click();
    await shows(page, "#files button", file);
    await shows(page, "#plays li.passing", "");
  }
});

test("the package fires the shot in a browser", async (t) => {
  const page = await open(t, `${packageAddress}lean.js`);
  const bytes = [...built(read("content/cookbook/mechanics/odds.ledger"))];
  const left = await page.evaluate(async (bytes) => {
    const { default: init, Bundle, World } = await import("/lean.js");
    await init();
    const world = new World(new Bundle(new Uint8Array(bytes)), 1);
    const [actor, target] = [["Soldier", 0], ["Trooper", 7]].map(([kind, x]) => world.make(kind, { at: [x, 0], with: { team: world.make("Side") } }));
    world.order({ actor, ability: "Shoot", target, facts: { Sight: 1, Cover: 1 } });
    return world.pool(target, "Health");
  }, bytes);
  assert.equal(left, 1);
});
