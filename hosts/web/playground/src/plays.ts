// The results of the plays, which are run again after each edit.

import { button, counted, element, find, note, place, report, type Visit } from "./dom.ts";
import type { Files, Outline, Placed } from "./protocol.ts";
import { type Runner, Stopped } from "./runner.ts";

export class PlaysPanel {
  private readonly badge = find("#plays .badge");
  private readonly list = find("#plays .body");

  constructor(private readonly runner: Runner, private readonly visit: Visit) {}

  clear(): void {
    this.suspend("");
    this.list.replaceChildren();
  }

  suspend(why: string): void {
    this.runner.stop();
    this.list.classList.add("stale");
    this.setBadge("", why);
  }

  show(files: Files, { plays, battles }: Outline): void {
    this.runner.stop();
    this.list.classList.remove("stale");
    // Battles take longest.
    this.run(files, [...plays, ...battles]).catch(report((message) => this.setBadge("failing", message)));
  }

  private async run(files: Files, plays: Placed[]): Promise<void> {
    const rows = plays.map((play) => this.row(play));
    this.list.replaceChildren(...rows);
    if (plays.length === 0) {
      this.list.append(element("li", "", element("b", ""), note("A file whose name ends in .play holds plays.")));
      return this.setBadge("", "");
    }
    let failing = 0;
    for (const [index, play] of plays.entries()) {
      this.setBadge("", `running ${index + 1} of ${plays.length}…`);
      const failures = await this.runner.ask(files, "play", play.file, play.line).catch((error: Error) => {
        if (error instanceof Stopped) throw error;
        return [{ ...play, title: error.message }];
      });
      const row = this.row(play, failures);
      if (failures.length === 0) {
        rows[index]?.replaceWith(row);
      } else {
        // In a long list, they would be out of sight.
        rows[index]?.remove();
        this.list.insertBefore(row, this.list.children[failing++] ?? null);
      }
    }
    const all = counted(plays.length, "play");
    this.setBadge(failing > 0 ? "failing" : "passing", failing > 0 ? `${all}, ${failing} failing` : `${all}, all passing`);
  }

  private row({ file, line, title }: Placed, failures?: Placed[]): HTMLElement {
    const [state, sign] = !failures ? ["waiting", "·"] : failures.length > 0 ? ["failing", "✗"] : ["passing", "✓"];
    const mark = Object.assign(element("b", "", sign), { role: "img", ariaLabel: state });
    const causes = (failures ?? []).map((failure) => place(failure, this.visit));
    return element("li", state, mark, button("place", () => this.visit(file, line), title), ...causes);
  }

  private setBadge(state: string, text: string): void {
    Object.assign(this.badge, { className: `badge ${state}`, textContent: text });
  }
}
