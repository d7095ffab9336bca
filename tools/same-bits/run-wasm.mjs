// Usage: node run-wasm.mjs MODULE.wasm < war.lbc
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const { push_byte, play_war, pop_byte } = instance.exports;
for (const byte of readFileSync(0)) push_byte(byte);
play_war();
const result = [];
for (let byte = pop_byte(); byte >= 0; byte = pop_byte()) result.push(byte);
console.log(Buffer.from(result).toString());
