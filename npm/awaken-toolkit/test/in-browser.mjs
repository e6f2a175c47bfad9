// Runs every case in a page or, as its script, in a worker.
import * as awaken from "../node_modules/awaken-toolkit/dist/index.js";
import { casesOf, outcomeOf } from "./cases.mjs";

async function fetchPath(path, prefix = "") {
  const response = await fetch(path.split("/").map(encodeURIComponent).join("/"));
  if (!response.headers.has("x-folder")) return response.arrayBuffer();
  const entry = async (file) => [prefix + file, await fetchPath(`${path}/${file}`)];
  return new Map(await Promise.all((await response.json()).map(entry)));
}

export async function outcomesOf(fixtures) {
  const outcomes = [];
  for (const [index, job] of casesOf(fixtures).entries()) {
    outcomes.push(await outcomeOf(job, awaken, (path, prefix) => fetchPath(`/cases/${index}/${path}`, prefix)));
  }
  return outcomes;
}

if (!globalThis.document) {
  self.onmessage = async ({ data }) => self.postMessage(await outcomesOf(data).catch(String));
}
