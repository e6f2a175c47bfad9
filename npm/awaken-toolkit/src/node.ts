// The package for Node, whose `fetch` reads no file.

import { readFileSync } from "node:fs";

import { URLS, configure, load } from "./loading.js";

configure({ load: async (name) => readFileSync(URLS[name]()) });
// Nearly every program needs it, and another thread compiles it while the program reads its files. A call reports a failure.
load("base").catch(() => {});

export * from "./index.js";
