// The server of ../protocol.ts.
//
// Invariant: a request's text is only ever a key into a table, never a path or an argument of the command.

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { open } from "node:fs/promises";
import { type IncomingMessage, type ServerResponse, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream/promises";

import { messageOf } from "../errors.js";
import type { Refusal } from "../protocol.js";
import type { ServedFile } from "./installed.js";
import { Refused } from "./refused.js";
import { LOOPBACK, notFound, readChoices, readFinishing, routeOf } from "./requests.js";
import type { Scratch } from "./scratch.js";
import { DATA, type Session } from "./session.js";

const SECRET_BYTES = 16;
/** How long an answer that is on its way may delay the exit. */
const MAX_CLOSING_MS = 1000;

const POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "img-src 'self' blob: data:",
  "media-src 'self' blob: data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
];

const HEADERS = {
  "content-security-policy": POLICY.join("; "),
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  // The address is new in each run, so a cache would only keep the game on disk.
  "cache-control": "no-store",
};

export interface Site {
  session: Session;
  scratch: Scratch;
  files: Map<string, ServedFile>;
}

export interface Listening {
  /** Of the page. */
  url: string;
  close(): Promise<void>;
}

export async function listen(site: Site, port: number): Promise<Listening> {
  // Every user and program of this machine can reach the port.
  const secret = randomBytes(SECRET_BYTES).toString("hex");
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    answer(site, secret, request, response).catch((error: unknown) => refuse(response, error));
  });
  try {
    await once(server.listen(port, LOOPBACK), "listening");
  } catch (error) {
    throw new Error(`error[io]: cannot listen on port ${port} (${messageOf(error)}); give another with --port, or leave that out`);
  }
  const close = async () => {
    const timer = setTimeout(() => server.closeAllConnections(), MAX_CLOSING_MS);
    await once(server.close(), "close");
    clearTimeout(timer);
  };
  return { url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/${secret}/`, close };
}

async function answer({ session, scratch, files }: Site, secret: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const route = routeOf(request, secret);
  const waiting = new AbortController();
  response.on("close", () => waiting.abort());

  if (request.method === "POST") {
    if (route === "preview") return sendJson(response, await session.preview(await readChoices(request), waiting.signal));
    if (route !== "finish") throw notFound();
    response.setHeader("connection", "close");
    return sendJson(response, await session.finish(await readFinishing(request)));
  }
  if (request.method !== "GET") throw new Refused(405, "this method is not served; use GET or POST");
  if (route === "job") return sendJson(response, session.job);
  const source = /^sources\/(\d)$/.exec(route);
  if (source) return sendJson(response, await session.source(Number(source[1]), waiting.signal));
  if (route.startsWith(DATA)) {
    const path = scratch.pathOf(route.slice(DATA.length));
    if (!path) throw new Refused(404, "these bytes are no longer kept; load the page again");
    return sendFile(response, { path, type: "application/octet-stream" });
  }
  const file = files.get(route);
  if (!file) throw notFound();
  return sendFile(response, file);
}

function sendJson(response: ServerResponse, value: unknown): void {
  response.setHeader("content-type", "application/json").end(JSON.stringify(value));
}

async function sendFile(response: ServerResponse, { path, type }: ServedFile): Promise<void> {
  const file = await open(path);
  try {
    response.setHeader("content-type", type).setHeader("content-length", (await file.stat()).size);
    await pipeline(file.createReadStream(), response);
  } finally {
    await file.close();
  }
}

function refuse(response: ServerResponse, error: unknown): void {
  if (response.headersSent) {
    response.destroy();
    return;
  }
  response.statusCode = error instanceof Refused ? error.status : 500;
  response.removeHeader("content-length");
  sendJson(response, { message: messageOf(error) } satisfies Refusal);
}
