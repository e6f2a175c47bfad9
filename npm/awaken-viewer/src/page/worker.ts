// Calling the worker, which answers in the order of the calls.

import type { Answer, Calls, Request } from "../messages.js";
import { showProgress } from "./status.js";

const worker = new Worker("worker.js", { type: "module" });
const waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
let lastId = 0;
let failure: Error | undefined;

worker.addEventListener("message", ({ data }: MessageEvent<Answer>) => {
  if ("progress" in data) return showProgress(data.progress);
  const caller = waiting.get(data.id);
  waiting.delete(data.id);
  if ("failure" in data) caller?.reject(new Error(data.failure));
  else caller?.resolve(data.value);
});

worker.addEventListener("error", () => {
  failure = new Error("the page's worker has stopped; load the page again");
  for (const caller of waiting.values()) caller.reject(failure);
  waiting.clear();
});

export function ask<Call extends keyof Calls>(call: Call, ...args: Parameters<Calls[Call]>): Promise<Awaited<ReturnType<Calls[Call]>>> {
  return new Promise((resolve, reject) => {
    if (failure) throw failure;
    const request: Request = { id: ++lastId, call, args };
    waiting.set(request.id, { resolve, reject });
    worker.postMessage(request);
  });
}
