// A battle's odds, which are sampled when the user asks.

import { chart, counted, element, find, heading, LinePicker, note, place, report, type Visit } from "./dom.ts";
import type { Bar, Files, Findings, Odds, Placed } from "./protocol.ts";
import type { Runner } from "./runner.ts";

/** Each pass adds this share of the trials so far, so that the first figures come at once and the passes are few. */
const GROWTH = 1 / 8;

export class BattlePanel {
  private readonly picker = new LinePicker(find("#battles"));
  private readonly button = find<HTMLButtonElement>("#run");
  private readonly progress = find<HTMLProgressElement>("#battle progress");
  private readonly body = find("#battle .body");
  private files?: Files;

  constructor(private readonly runner: Runner, private readonly visit: Visit) {
    this.button.onclick = () => (this.progress.hidden ? this.start() : runner.stop());
    this.picker.select.onchange = () => this.discard();
  }

  clear(): void {
    this.suspend();
    this.picker.fill([]);
    find("#battle .controls").hidden = true;
    this.body.replaceChildren();
  }

  /** Its figures are of other rules now. */
  suspend(): void {
    this.runner.stop();
    this.body.classList.add("stale");
    this.button.disabled = true;
  }

  show(files: Files, battles: Placed[]): void {
    const wasEmpty = !this.picker.chosen;
    this.files = files;
    this.picker.fill(battles);
    this.button.disabled = false;
    find("#battle .controls").hidden = battles.length === 0;
    if (wasEmpty || battles.length === 0) this.discard();
  }

  private discard(): void {
    this.runner.stop();
    this.body.classList.remove("stale");
    this.body.replaceChildren(note(this.picker.chosen ? "" : "Write a `battle` in a .play file to see who wins it."));
  }

  private start(): void {
    const battle = this.picker.chosen;
    if (!this.files || !battle) return;
    this.discard();
    this.setRunning(true);
    this.run(this.files, battle, Number(find<HTMLSelectElement>("#trials").value))
      .catch(report((message) => this.body.replaceChildren(note(message))))
      .finally(() => this.setRunning(false));
  }

  private setRunning(isRunning: boolean): void {
    this.button.textContent = isRunning ? "Stop" : "Run";
    Object.assign(this.progress, { hidden: !isRunning, value: 0 });
  }

  private async run(files: Files, { file, line }: Placed, trials: number): Promise<void> {
    await this.runner.ask(files, "study", file, line);
    for (let played = 0; played < trials; ) {
      const result = await this.runner.ask(files, "advance", Math.min(trials - played, Math.floor(played * GROWTH) + 1));
      if ("failure" in result) return this.body.replaceChildren(place(result.failure, this.visit));
      played = result.findings.trials;
      this.progress.value = played / trials;
      this.body.replaceChildren(...parts(result.findings, played === trials));
    }
  }
}

const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
const rounded = (value: number): string => value.toLocaleString("en", { maximumFractionDigits: 2 });

function winner(label: string, { odds, low, high }: Odds): Bar {
  return { label, share: odds, figure: percent(odds), aside: `± ${percent(Math.max(odds - low, high - odds))}` };
}

function parts({ trials, sides, nobody, rounds, units, reports = [], cautions }: Findings, isWhole: boolean): HTMLElement[] {
  const winners = [...sides.map((side) => winner(side.name, side)), ...(nobody.odds > 0 ? [winner("nobody", nobody)] : [])];
  const survivors = units.map(({ name, survives }) => ({ label: name, share: survives, figure: percent(survives), aside: "" }));
  return [
    heading("Wins", `in ${counted(trials, "battle")}, with 95% intervals`),
    chart(winners, "varied"),
    note(`It lasts ${rounded(rounds.mean)} rounds on average, and from ${rounds.min} to ${rounds.max}.`),
    heading("Survives"),
    chart(survivors, "plain"),
    ...reports.map(({ title, condition, mean }) => element("p", "", `${title}: `, element("b", "", condition ? percent(mean) : rounded(mean)))),
    // In a few trials, much seems never to happen.
    ...(isWhole ? cautions : []).map(({ message, hint }) => note(`${message}\nhint: ${hint}`)),
  ];
}
