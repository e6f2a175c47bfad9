// Which requests are our page's own, and what their bodies may hold.

import { timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";

import type { Choices, Finishing } from "../protocol.js";
import { Refused } from "./refused.js";

export const LOOPBACK = "127.0.0.1";
/** Room for a choice for each of 300,000 conflicts. */
const MAX_BODY_BYTES = 8_000_000;
const CONFLICT_ID = /^[0-9a-z][0-9a-z-]{0,63}$/;
const DIGEST = /^[0-9a-f]{64}$/;

/** The request's path from the page's address, as it was sent. */
export function routeOf(request: IncomingMessage, secret: string): string {
  // Another site can make its own name lead here, but the browser still sends that name.
  const hosts = [LOOPBACK, "localhost"].map((name) => new URL(`http://${name}:${request.socket.localPort}`).host);
  if (!hosts.includes(request.headers.host ?? "")) throw new Refused(403, "this is not our host; open the address that awaken-view printed");
  const [path = ""] = (request.url ?? "").split("?");
  const prefix = Buffer.from(`/${secret}/`);
  const start = Buffer.from(path).subarray(0, prefix.length);
  if (start.length !== prefix.length || !timingSafeEqual(start, prefix)) throw notFound();
  return path.slice(prefix.length);
}

export function notFound(): Refused {
  return new Refused(404, "there is nothing here; open the whole address that awaken-view printed");
}

export async function readChoices(request: IncomingMessage): Promise<Choices> {
  return choicesIn(await readBody(request));
}

export async function readFinishing(request: IncomingMessage): Promise<Finishing> {
  const body = await readBody(request);
  const { digest } = body;
  if (typeof digest !== "string" || !DIGEST.test(digest)) throw new Refused(400, "there is no digest; give that of a preview");
  return { ...choicesIn(body), digest };
}

async function readBody(request: IncomingMessage): Promise<Record<string, unknown>> {
  const { origin, host, "content-type": type = "", "content-length": length } = request.headers;
  if (origin !== `http://${host}`) throw new Refused(403, "this did not come from our page; open the address that awaken-view printed");
  // No form can send this type, and no script of another site without asking first.
  if (!/^application\/json\s*(;|$)/i.test(type)) throw new Refused(415, "the body is not declared as JSON; send application/json");
  if (length === undefined) throw new Refused(411, "the body has no length; send Content-Length");
  if (Number(length) > MAX_BODY_BYTES) throw new Refused(413, "there are too many choices; use `awaken resolve --prefer SIDE`");
  const body = await json(request).catch(() => undefined);
  if (!isObject(body)) throw new Refused(400, "the body is not a JSON object; send one with `take`");
  return body;
}

function choicesIn({ take }: Record<string, unknown>): Choices {
  const isChoice = ([id, side]: [string, unknown]) => CONFLICT_ID.test(id) && (side === "ours" || side === "theirs");
  if (!isObject(take) || !Object.entries(take).every(isChoice)) {
    throw new Refused(400, 'these are not choices; give `take` as in {"3fa9c1": "theirs"}');
  }
  return { take: take as Choices["take"] };
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
