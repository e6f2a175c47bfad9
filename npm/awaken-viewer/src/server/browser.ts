// Opening the person's own browser.

import { spawn } from "node:child_process";

import type { Scratch } from "./scratch.js";

const OPENERS: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ["open"],
  // `start` would need a shell.
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** Every user can read a program's arguments, and `url` is a secret. So the opener gets a private file that leads there. */
export function openBrowser(url: string, scratch: Scratch, onFailure: () => void): void {
  let file: string;
  try {
    file = scratch.write("open.html", redirectTo(url));
  } catch {
    return onFailure();
  }
  const [program, ...args] = OPENERS[process.platform] ?? ["xdg-open"];
  // The opener may become the browser, which must outlive us and our Ctrl-C.
  const opener = spawn(program, [...args, file], { stdio: "ignore", detached: true });
  opener.on("error", onFailure);
  opener.on("exit", (status) => {
    if (status !== 0) onFailure();
  });
  opener.unref();
}

/** Our address is a host, a port and hexadecimal digits, so it needs no escapes. */
function redirectTo(url: string): string {
  return `<!doctype html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url=${url}">
<title>awaken-view</title>
<a href="${url}">Open the viewer</a>
`;
}
