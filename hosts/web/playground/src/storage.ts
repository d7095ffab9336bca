// The user's work, kept in the browser. Each project has a key of its own, so that none replaces another.

import { areFiles } from "./paths.ts";
import type { Files } from "./protocol.ts";

const WORK = "ledger-work:";
const LAST = "ledger-last";

export interface Work { key: string; title: string; files: Files; edited: number }

/** A browser may refuse all storage, or be full. */
function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export function read(key: string): Work | undefined {
  const work = attempt(() => JSON.parse(localStorage.getItem(key) ?? "") as Partial<Work> | null);
  return areFiles(work?.files) ? { key, title: String(work.title), files: work.files, edited: Number(work.edited) } : undefined;
}

/** The latest first. */
export function allWork(): Work[] {
  const keys = attempt(() => Object.keys(localStorage))?.filter((key) => key.startsWith(WORK)) ?? [];
  return keys.flatMap((key) => read(key) ?? []).sort((first, second) => second.edited - first.edited);
}

export const newKey = (): string => WORK + crypto.getRandomValues(new Uint32Array(2)).join("-");

/** Whether it could be. */
export function keep({ key, ...work }: Work): boolean {
  return attempt(() => (localStorage.setItem(key, JSON.stringify(work)), true)) ?? false;
}

export function forget(key: string): void {
  attempt(() => localStorage.removeItem(key));
}

/** The key that this tab had open, or in a new tab the one that any had last. */
export function lastOpened(): string | undefined {
  return attempt(() => sessionStorage.getItem(LAST) ?? localStorage.getItem(LAST) ?? undefined);
}

export function setLastOpened(key: string): void {
  attempt(() => [sessionStorage, localStorage].forEach((storage) => storage.setItem(LAST, key)));
}
