// Fails unless two JSON files hold the same values, with their keys in the same order: same-json.mjs A B
import { readFileSync } from "node:fs";

const [one, other] = process.argv.slice(2).map((path) => JSON.stringify(JSON.parse(readFileSync(path, "utf8"))));
if (one !== other) throw new Error("the two files differ");
