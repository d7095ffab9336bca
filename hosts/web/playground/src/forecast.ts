// The forecast of one order, which follows each edit.

import { chart, element, find, heading, LinePicker, note, place, report, type Visit } from "./dom.ts";
import type { Explanation, Files, Forecast, Placed } from "./protocol.ts";
import type { Runner } from "./runner.ts";

export class ForecastPanel {
  private readonly picker = new LinePicker(find("#forecast select"));
  private readonly body = find("#forecast .body");
  /** Missing while they don't compile. */
  private files?: Files;

  constructor(private readonly runner: Runner, private readonly visit: Visit) {
    this.picker.select.onchange = () => this.run();
  }

  clear(): void {
    this.suspend();
    this.picker.fill([]);
    this.picker.select.hidden = true;
    this.body.replaceChildren(note("The odds come once the files have no errors."));
  }

  /** Keeps what it shows, greyed. */
  suspend(): void {
    this.files = undefined;
    this.runner.stop();
    this.body.classList.add("stale");
  }

  /** `cursor` is where the edit was made, if there was one. */
  show(files: Files, orders: Placed[], cursor?: [file: string, line: number]): void {
    this.files = files;
    this.picker.fill(orders, (order) => order.title.startsWith("expect"));
    if (cursor) this.picker.choose(...cursor);
    this.picker.select.hidden = orders.length === 0;
    this.run();
  }

  follow(file: string, line: number): void {
    if (this.picker.choose(file, line)) this.run();
  }

  private run(): void {
    const order = this.picker.chosen;
    this.runner.stop();
    this.body.classList.add("stale");
    if (!this.files) return;
    if (!order) return this.fill([note("Write an `act` or an `expect forecast` in a play to see its odds here.")]);
    if (!this.body.querySelector("table")) this.body.replaceChildren(note("Working it out…"));
    this.body.ariaBusy = "true";
    this.runner
      .ask(this.files, "forecast", order.file, order.line)
      .then((forecast) => this.fill(this.parts(forecast)), report((message) => this.fill([note(message)])));
  }

  private fill(parts: HTMLElement[]): void {
    this.body.replaceChildren(...parts);
    this.body.classList.remove("stale");
    this.body.ariaBusy = "false";
  }

  private parts({ bands = [], tables = [], charts = [], failure, ...rest }: Forecast): HTMLElement[] {
    return [
      chart(bands, "varied"),
      ...tables.flatMap(explanation),
      ...charts.flatMap(({ title, summary, bars }) => [heading(title, summary), chart(bars, "stretched")]),
      note(rest.note),
      ...(failure ? [place(failure, this.visit)] : []),
    ];
  }
}

function explanation({ title, bands }: Explanation): HTMLElement[] {
  const rows = bands.flatMap(({ band, bound, terms }) => [
    element("tr", "", Object.assign(element("th", "", element("b", "", band), ` ${bound}`), { colSpan: 2 })),
    ...terms.map(({ value, text }) => element("tr", "", element("td", "", value), element("td", "", element("code", "", text)))),
  ]);
  return [heading(title), element("table", "terms", ...rows)];
}
