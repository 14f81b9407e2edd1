// Notices that a shell command changed one of pi's files, without starting a program.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { getAgentDir } from "@earendil-works/pi-coding-agent";
import { absolutePath } from "./paths.ts";

/** A command may hold a long text, and each of its paths becomes an argument of the program. */
const MAX_NAMED_PATHS = 20;

/** For each watched file, a text that changes whenever the file does. It is empty if the file is absent. */
export type Stamps = Map<string, string>;

/** The words of a command that are paths through a `.pi` directory, such as that of another project. */
export function namedPaths(command: string, cwd: string): string[] {
  const words = command.split(/[\s"'`;|&<>()=:,]+/).filter((word) => /(^|[/\\])\.pi[/\\]/.test(word));
  return [...new Set(words)].slice(0, MAX_NAMED_PATHS).map((word) => absolutePath(word, cwd));
}

/** Stamps the `named` paths, the project's config, and the files of this session's two directories. */
export function readStamps(named: string[], cwd: string): Stamps {
  const directories = [join(cwd, ".pi"), getAgentDir()].flatMap((top) => [top, join(top, "extensions")]);
  const paths = [...named, join(cwd, "pilot-lint.toml"), ...directories.flatMap(pathsIn)];
  return new Map(paths.map((path) => [path, stamp(path)]));
}

/** The files that were changed, created or removed. */
export function changedFiles(before: Stamps, after: Stamps): string[] {
  const paths = new Set([...before.keys(), ...after.keys()]);
  return [...paths].filter((path) => before.get(path) !== after.get(path));
}

function pathsIn(directory: string): string[] {
  try {
    return readdirSync(directory).map((name) => join(directory, name));
  } catch {
    return [];
  }
}

/** A directory's own time is left out, because each lock and temporary file in it changes that time. */
function stamp(path: string): string {
  try {
    const status = statSync(path);
    return status.isDirectory() ? "directory" : `${status.ino} ${status.size} ${status.ctimeMs}`;
  } catch {
    return "";
  }
}
