// Scratch directories and the files in them.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** A new directory that is removed when the script ends. */
export function scratchDirectory() {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "pilot-lint-")));
  process.on("exit", () => rmSync(directory, { recursive: true, force: true }));
  process.on("SIGINT", () => process.exit(130));
  return directory;
}

/**
 * @param {string} directory
 * @param {Record<string, string | Buffer>} files contents by path from `directory`
 */
export function writeFiles(directory, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(directory, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
}
