/** Texts, tables and moddable bundles, by path. */
export type Files = Record<string, string | Uint8Array | ArrayBuffer>;

export interface Options {
  /** The paths of mods, which are loaded in this order after the rules. */
  mods?: readonly string[];
  /** Values in place of those that `const`s have. */
  constants?: Record<string, number>;
  /** Whether the bundle keeps its source, for mods to build on. */
  moddable?: boolean;
}

export interface Build {
  /** The `.lbc` file, or null after an error. */
  bytes: Uint8Array | null;
  /** The errors, and then the warnings. */
  diagnostics: Diagnostic[];
}

export interface Diagnostic {
  severity: "error" | "warning";
  code: string;
  message: string;
  hint: string | null;
  file: string;
  /** Counted from 1, as is the column. */
  line: number;
  column: number;
  /** All of that, with the marked lines of source. */
  text: string;
}
