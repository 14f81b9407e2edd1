// Paths as pi's tools read them. pi does not export its own function for this.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** A leading `@` is part of the name, as it is for pi. */
export function absolutePath(path: string, cwd: string): string {
  if (path.startsWith("file://")) return fileURLToPath(path);
  if (path === "~" || path.startsWith("~/")) return join(homedir(), path.slice(1));
  if (process.platform !== "win32") return resolve(cwd, path);
  if (path.startsWith("~\\")) return join(homedir(), path.slice(1));
  // Git Bash, WSL and Cygwin write `C:/` as `/c/`, `/mnt/c/` and `/cygdrive/c/`.
  return resolve(cwd, path.replace(/^\/(?:mnt\/|cygdrive\/)?([a-z])\//i, "$1:/"));
}
