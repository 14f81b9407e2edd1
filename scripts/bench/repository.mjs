// Git repositories to run in.
import { execFileSync } from "node:child_process";
import { writeFiles } from "../lib/files.mjs";

/**
 * @param {string} cwd
 * @param {string[]} args
 */
export function git(cwd, ...args) {
  const config = ["user.name=bench", "user.email=bench@example.com", "gc.auto=0", "maintenance.auto=false"];
  execFileSync("git", [...config.flatMap((setting) => ["-c", setting]), ...args], { cwd });
}

/**
 * Commits `files` to a new repository.
 * @param {string} cwd
 * @param {import("./inputs.mjs").Project} files
 */
export function repository(cwd, files) {
  writeFiles(cwd, files);
  git(cwd, "init", "--quiet");
  git(cwd, "add", "--all");
  git(cwd, "commit", "--quiet", "--message=Start");
}
