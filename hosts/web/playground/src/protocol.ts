// What the page and its workers say to each other. The answers are written by ../engine.

export type Files = readonly (readonly [path: string, text: string])[];

/** A line, counted from 1, and some words about it. */
export interface Placed { file: string; line: number; title: string }
export interface Outline { plays: Placed[]; battles: Placed[]; orders: Placed[] }

/** These four are the Language Server Protocol's, whose lines count from 0. */
export interface Position { line: number; character: number }
export interface Range { start: Position; end: Position }
export interface Diagnostic { range: Range; severity: number; message: string }
export interface Completion { label: string; detail?: string; documentation?: string; textEdit?: { range: Range; newText: string } }

export interface Bar { label: string; share: number; figure: string; aside: string }
export interface Explanation { title: string; bands: { band: string; bound: string; terms: { text: string; value: string }[] }[] }
export interface Forecast {
  note: string;
  failure?: Placed;
  bands?: Bar[];
  tables?: Explanation[];
  charts?: { title: string; summary: string; bars: Bar[] }[];
}

/** A part of what `ledger sim --json` prints. */
export interface Odds { odds: number; low: number; high: number }
export interface Findings {
  trials: number;
  sides: (Odds & { name: string })[];
  nobody: Odds;
  rounds: { mean: number; min: number; max: number };
  units: { name: string; survives: number }[];
  reports?: { title: string; condition: boolean; mean: number }[];
  cautions: { message: string; hint: string }[];
}

export interface Calls {
  diagnostics(): Record<string, Diagnostic[]>;
  colours(file: string): { types: string[]; tokens: { data: number[] } };
  complete(file: string, line: number, character: number): Completion[];
  format(file: string): { text: string } | { why: string };
  outline(): Outline;
  /** Its failures. */
  play(file: string, line: number): Placed[];
  forecast(file: string, line: number): Forecast;
  /** Begins a battle's trials anew. */
  study(file: string, line: number): null;
  advance(trials: number): { findings: Findings } | { failure: Placed };
}

/** The module comes with a worker's first request, and the files whenever they have changed. */
export interface Request { module?: WebAssembly.Module; files?: Files; call: keyof Calls; values: unknown[] }
export type Reply = { answer: string } | { error: string };
