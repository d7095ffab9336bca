// What may be a project's files.

import type { Files } from "./protocol.ts";

export const isSource = (path: string): boolean => /\.(ledger|play)$/i.test(path);

export function isPath(path: string): boolean {
  return path.length <= 200 && path.split("/").every((part) => /^[^\p{C}\\]+$/u.test(part) && part !== "." && part !== "..");
}

const MOST_FILES = 500;

/** For what comes from a link or from storage. */
export function areFiles(value: unknown): value is Files {
  const isFile = (file: unknown): boolean =>
    Array.isArray(file) && file.length === 2 && file.every((part) => typeof part === "string") && isPath(String(file[0]));
  if (!Array.isArray(value) || value.length === 0 || value.length > MOST_FILES || !value.every(isFile)) return false;
  return new Map(value).size === value.length;
}
