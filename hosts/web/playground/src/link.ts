// A link holds its files after `#files=`, as JSON, deflated and in URL-safe Base64. `ledger doc` writes such links too.

import { areFiles } from "./paths.ts";
import type { Files } from "./protocol.ts";

export const PREFIX = "#files=";
/** A short link could otherwise swell to fill the memory. */
const MOST_BYTES = 4_000_000;

export async function fragmentOf(files: Files): Promise<string> {
  const text = new Blob([JSON.stringify(files)]);
  if (text.size > MOST_BYTES) throw new Error("These files are too large for a link.");
  const deflated = await new Response(text.stream().pipeThrough(new CompressionStream("deflate-raw"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(deflated), (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Nothing if it is damaged or too large. */
export async function filesOf(fragment: string): Promise<Files | undefined> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, next) => ((size += chunk.length) > MOST_BYTES ? next.error() : next.enqueue(chunk)),
  });
  try {
    const base64 = fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
    const deflated = new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]).stream();
    const files: unknown = await new Response(deflated.pipeThrough(new DecompressionStream("deflate-raw")).pipeThrough(limit)).json();
    return areFiles(files) ? files : undefined;
  } catch {
    return undefined;
  }
}
