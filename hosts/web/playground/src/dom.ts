// Building the page. Strings always go in as text, never as HTML.

import type { Bar, Placed } from "./protocol.ts";
import { Stopped } from "./runner.ts";

export type Visit = (file: string, line: number, character?: number) => void;

export function find<T extends HTMLElement = HTMLElement>(selector: string): T {
  return document.querySelector(selector) as T;
}

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export const note = (text: string): HTMLElement => element("p", "note", text);
export const heading = (title: string, aside = ""): HTMLElement => element("h3", "", title, element("small", "", aside));
export const counted = (count: number, noun: string): string => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function announce(message: string): void {
  find("#status").textContent = message;
}

/** For the end of a chain of requests. */
export function report(show: (message: string) => void): (error: unknown) => void {
  return (error) => {
    if (!(error instanceof Stopped)) show(error instanceof Error ? error.message : String(error));
  };
}

export function button(className: string, onclick: () => void, ...children: (Node | string)[]): HTMLButtonElement {
  return Object.assign(element("button", className, ...children), { onclick });
}

/** Words about a line, which lead to it. */
export function place({ file, line, title }: Placed, visit: Visit, className = "failure"): HTMLElement {
  return button(`place ${className}`, () => visit(file, line), element("code", "", `${file}:${line}`), title);
}

/** A chart that a screen reader takes as a table. Odds of 1 fill the width, or if it is `stretched` the highest do. */
export function chart(bars: Bar[], look: "varied" | "plain" | "stretched"): HTMLElement {
  const full = look === "stretched" ? Math.max(...bars.map((bar) => bar.share)) : 1;
  const rows = bars.map(({ label, share, figure, aside }) => {
    const fill = element("i", "");
    fill.style.width = `${(share / full) * 100}%`;
    const exact = Object.assign(element("td", "aside", aside), { title: aside });
    const track = element("td", "", element("div", "track", fill));
    return element("tr", "", element("th", "", label), track, element("td", "figure", figure), exact);
  });
  return element("table", `bars ${look}`, ...rows);
}

/** Lists lines by their files. It keeps to the one that was chosen, even if edits have moved or reworded that. */
export class LinePicker {
  private lines: Placed[] = [];

  constructor(readonly select: HTMLSelectElement) {}

  get chosen(): Placed | undefined {
    return this.lines[this.select.selectedIndex];
  }

  fill(lines: Placed[], preferred: (line: Placed) => boolean = () => true): void {
    const old = this.chosen;
    const rank = (all: Placed[], own: Placed): number =>
      all.filter((other) => other.file === own.file && other.title === own.title).indexOf(own);
    const same = lines.findIndex((own) => own.file === old?.file && own.title === old.title && rank(lines, own) === rank(this.lines, old));
    const near = lines.findIndex((own) => own.file === old?.file && own.line >= old.line);
    const groups = new Map<string, HTMLOptGroupElement>();
    for (const { file, line, title } of lines) {
      if (!groups.has(file)) groups.set(file, Object.assign(element("optgroup", ""), { label: file }));
      groups.get(file)?.append(new Option(`${line}: ${title}`));
    }
    this.lines = lines;
    this.select.replaceChildren(...groups.values());
    this.select.selectedIndex = [same, near, lines.findIndex(preferred)].find((index) => index >= 0) ?? 0;
  }

  /** Whether that changed the choice. */
  choose(file: string, line: number): boolean {
    const index = this.lines.findIndex((own) => own.file === file && own.line === line);
    const isNew = index >= 0 && index !== this.select.selectedIndex;
    if (isNew) this.select.selectedIndex = index;
    return isNew;
  }
}
