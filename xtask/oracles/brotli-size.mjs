// Usage: brotli-size.mjs FILE... Prints the size of each after brotli at its highest quality.
import { readFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";

console.log(JSON.stringify(process.argv.slice(2).map((path) => brotliCompressSync(readFileSync(path)).length)));
