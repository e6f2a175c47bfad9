// Checks FILE.gz and FILE.br with Node's own zlib, and against FILE.gzip6 from `gzip -6`: transfer-copies.mjs FILE
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { brotliCompressSync, brotliDecompressSync, gunzipSync } from "node:zlib";

const [file, gz, br, gzip6] = ["", ".gz", ".br", ".gzip6"].map((extension) => readFileSync(process.argv[2] + extension));
assert(gunzipSync(gz).equals(file), "the .gz holds other bytes");
// Like a browser, this refuses a large window.
assert(brotliDecompressSync(br).equals(file), "the .br holds other bytes");

assert(gz.length <= gzip6.length, `the .gz has ${gz.length} bytes, and gzip -6 makes ${gzip6.length}`);
const best = brotliCompressSync(file).length;
assert(br.length <= best * 1.02, `the .br has ${br.length} bytes, and Node makes ${best}`);
