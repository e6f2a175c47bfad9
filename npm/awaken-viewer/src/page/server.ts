// The page's side of protocol.ts.

import type { Choices, Finished, Finishing, Job, Preview, Refusal, Source } from "../protocol.js";
import { showProgress } from "./status.js";

async function request<T>(phase: string, path: string, body?: object): Promise<T> {
  showProgress({ phase, done: 0, total: 0 });
  const post = body && { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, post).catch((cause: unknown) => {
    throw new Error("awaken-view does not answer; start it again, and open the address that it prints", { cause });
  });
  if (!response.ok) throw new Error(((await response.json()) as Refusal).message);
  return (await response.json()) as T;
}

export const fetchJob = (): Promise<Job> => request("Starting", "job");
export const fetchSource = (index: number): Promise<Source> => request("Reading", `sources/${index}`);
export const fetchPreview = (choices: Choices): Promise<Preview> => request("Merging", "preview", choices);
export const finishMerge = (finishing: Finishing): Promise<Finished> => request("Writing the merge", "finish", finishing);
