// The files that are written for the page and the browser, in a folder that only this user can read.

import { createHash } from "node:crypto";
import { createReadStream, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/** Enough for two tabs that each show both sides and the result. */
const MAX_KEPT_FILES = 8;

export interface Kept {
  digest: string;
  size: number;
}

export class Scratch {
  readonly #folder = mkdtempSync(join(resolve(tmpdir()), "awaken-view-"));
  /** Paths by the digest of their content, the oldest first. */
  readonly #kept = new Map<string, string>();
  #count = 0;

  /** Gives `use` a path that nothing has yet, and then removes the file there unless it was kept. */
  async withFile<T>(use: (path: string) => Promise<T>): Promise<T> {
    const path = join(this.#folder, String(this.#count++));
    try {
      return await use(path);
    } finally {
      if (![...this.#kept.values()].includes(path)) await discard(path);
    }
  }

  /** Keeps a file of `withFile` to be served, in place of the oldest. */
  async keep(path: string): Promise<Kept> {
    const hash = createHash("sha256");
    let size = 0;
    for await (const piece of createReadStream(path) as AsyncIterable<Buffer>) {
      hash.update(piece);
      size += piece.length;
    }
    const digest = hash.digest("hex");
    const keptPath = this.#kept.get(digest) ?? path;
    this.#kept.delete(digest);
    this.#kept.set(digest, keptPath);
    for (const [oldDigest, oldPath] of [...this.#kept].slice(0, -MAX_KEPT_FILES)) {
      this.#kept.delete(oldDigest);
      await discard(oldPath);
    }
    return { digest, size };
  }

  /** Writes a file that is not served and stays until `remove`, and gives its path. */
  write(name: string, text: string): string {
    const path = join(this.#folder, name);
    writeFileSync(path, text, { mode: 0o600 });
    return path;
  }

  pathOf(digest: string): string | undefined {
    return this.#kept.get(digest);
  }

  remove(): void {
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Windows may refuse while the file is being served. It then goes with the folder. */
async function discard(path: string): Promise<void> {
  await rm(path, { force: true }).catch(() => {});
}
