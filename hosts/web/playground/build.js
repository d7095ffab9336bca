// Writes the playground's static files into site. With `--serve PORT`, it goes on to serve them.

import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { context } from "esbuild";

const here = import.meta.dirname;
const [root, site] = [join(here, "../../.."), join(here, "site")];

/**
 * Some of a folder's files, and those that they name. The first one's first line is the title.
 * @param {string} group
 * @param {string} folder
 * @param {string[]} names
 */
function example(group, folder, names) {
  const [files, wanted] = [new Map(), new Set(names)];
  for (const name of wanted) {
    const text = readFileSync(join(root, folder, name), "utf8");
    files.set(name, text);
    text.match(/(?<=^ *(?:include|map|table \w+) ")[^"]+/gm)?.forEach((named) => wanted.add(named));
  }
  return { group, title: files.get(names[0]).match(/^# (.+)/)[1], files: [...files] };
}

/** @type {(folder: string, ending: string) => string[]} */
const listed = (folder, ending) => readdirSync(join(root, folder)).filter((name) => name.endsWith(ending)).sort();
const cookbook = "content/cookbook/mechanics";
const examples = [
  example("Start here", "tools/cli/starter", ["rules.ledger", "rules.play", "battle.play"]),
  ...listed(cookbook, ".ledger")
    .map((name) => example("Cookbook", cookbook, [name, name.replace(/ledger$/, "play")]))
    .sort((first, second) => first.title.localeCompare(second.title, "en")),
  ...["tactics", "deck", "monsters", "arena"].map((game) =>
    example("Whole games", `content/${game}`, [`${game}.ledger`, ...listed(`content/${game}`, ".play")]),
  ),
];

rmSync(site, { recursive: true, force: true });
mkdirSync(site);
writeFileSync(join(site, "examples.json"), JSON.stringify(examples));
copyFileSync(join(here, "index.html"), join(site, "index.html"));
copyFileSync(join(here, "engine/built/engine_bg.wasm"), join(site, "engine.wasm"));

const entryPoints = ["main.ts", "worker.ts", "style.css"].map((name) => join(here, "src", name));
const bundler = await context({ entryPoints, outdir: site, bundle: true, minify: true, format: "esm", target: "es2022" });
await bundler.rebuild();
if (process.argv[2] === "--serve") {
  const { port } = await bundler.serve({ servedir: site, host: "127.0.0.1", port: Number(process.argv[3]) });
  console.log(`The playground is at http://127.0.0.1:${port}/`);
} else {
  await bundler.dispose();
}
