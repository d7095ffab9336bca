// node screenshot.js PICTURE [dark] [phone]: takes the README's picture, while `serve` is running.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? String(execFileSync("which", ["chromium"])).trim() });
const isPhone = process.argv.includes("phone");
const page = await browser.newPage({
  colorScheme: process.argv.includes("dark") ? "dark" : "light",
  viewport: isPhone ? { width: 390, height: 780 } : { width: 1280, height: 1000 },
  hasTouch: isPhone,
});
await page.goto("http://127.0.0.1:8137/");
await page.click("#run");
await page.getByText("in 10,000 battles").waitFor();
await page.screenshot({ path: process.argv[2], fullPage: true });
await browser.close();
