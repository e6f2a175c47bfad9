// Opening the person's own browser.

import { spawn } from "node:child_process";

const OPENERS: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ["open"],
  // `start` would need a shell.
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

export function openBrowser(url: string, onFailure: () => void): void {
  const [program, ...args] = OPENERS[process.platform] ?? ["xdg-open"];
  // The opener may become the browser, which must outlive us and our Ctrl-C.
  const opener = spawn(program, [...args, url], { stdio: "ignore", detached: true });
  opener.on("error", onFailure);
  opener.on("exit", (status) => {
    if (status !== 0) onFailure();
  });
  opener.unref();
}
