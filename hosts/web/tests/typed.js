// Notes what the package's methods return, so that TypeScript can check it against their declared types.

import assert from "node:assert/strict";
import { join } from "node:path";
import { inspect } from "node:util";
import ts from "typescript";
import { Bundle, World } from "ledger-rules";

const [claims, uncalled] = [new Set(), new Set()];
const literal = (value) => inspect(value, { depth: null, maxArrayLength: null, breakLength: Infinity });

for (const { name, prototype } of [Bundle, World]) {
  for (const [method, { value: original }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (!original || /^(constructor|free|__)/.test(method)) continue;
    uncalled.add(method);
    prototype[method] = function (...values) {
      const result = original.apply(this, values);
      uncalled.delete(method);
      if (!["copy", "save"].includes(method)) claims.add(`(${literal(result)}) satisfies ReturnType<${name}["${method}"]>;`);
      return result;
    };
  }
}

export function assertAllWasTyped() {
  assert.deepEqual([...uncalled], []);
  const path = join(import.meta.dirname, "claims.ts");
  const text = `import type { Bundle, World } from "ledger-rules";\n${[...claims].join("\n")}`;
  const options = { strict: true, noEmit: true, types: [], module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2022 };
  const host = ts.createCompilerHost(options);
  host.readFile = (own) => (own === path ? text : ts.sys.readFile(own));
  assert.equal(ts.formatDiagnosticsWithColorAndContext(ts.getPreEmitDiagnostics(ts.createProgram([path], options, host)), host), "");
}
