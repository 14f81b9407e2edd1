// Finds and runs the native program, which decides what is checked and masks the secrets in what it reports.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, relative, sep } from "node:path";
import type { ExecOptions, ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { PROGRAM_NAME, packagedProgram, platformPackage } from "../platform.mjs";

/** The fields that the extension uses from a finding of `--format json`. */
export interface Finding {
  path: string;
  rule: string;
  severity: "error" | "warning" | "note";
  pointer: string;
  start: { line: number; column: number };
  message: string;
  help: string | null;
}

export interface Report {
  files: number;
  findings: Finding[];
  /** Why some files could not be checked, such as a mistake in `pilot-lint.toml`. */
  failures: string[];
}

type RunOptions = ExecOptions & { cwd: string; timeout: number };

const COULD_NOT_RUN = 2;

/** Checks what `args` name, together with the user's own files. It throws if the program gives no report. */
export async function check(pi: ExtensionAPI, args: string[], options: RunOptions): Promise<Report> {
  const program = packagedProgram() ?? programOnPath(options.cwd);
  if (!program) {
    throw new Error(
      `the pilot-lint program is missing. Install ${platformPackage()} from its .tgz file beside this package, ` +
        "or put pilot-lint on PATH, outside the project.",
    );
  }
  const command = ["check", "--with-user", "--quiet", "--format=json", "--color=never", ...args];
  const { stdout, stderr, code, killed } = await pi.exec(program, command, options);
  if (killed) throw new Error(`${program} did not finish in ${options.timeout / 1000} seconds.`);

  const errorLines = stderr.split(/\r?\n/).filter((line) => line !== "");
  const report = parseReport(stdout);
  if (!report) throw new Error(`${program} gave no report (exit status ${code}). ${errorLines[0] ?? ""}`.trim());
  return { ...report, failures: code === COULD_NOT_RUN ? errorLines : [] };
}

function parseReport(text: string): Omit<Report, "failures"> | undefined {
  try {
    const report = JSON.parse(text);
    return report.version === 1 ? report : undefined;
  } catch {
    return undefined;
  }
}

function programOnPath(cwd: string): string | undefined {
  const directories = (process.env.PATH ?? "").split(delimiter).filter((entry) => !mayBelongToProject(entry, cwd));
  return directories.map((directory) => join(directory, PROGRAM_NAME)).find(existsSync);
}

/** A project may bring a program of the same name, and `npx` or `npm run` puts such programs on PATH. */
function mayBelongToProject(directory: string, cwd: string): boolean {
  if (!isAbsolute(directory) || directory.split(sep).includes("node_modules")) return true;
  // The home directory is not a project, and `~/.cargo/bin` is in it.
  return contains(cwd, directory) && !contains(cwd, homedir());
}

function contains(directory: string, path: string): boolean {
  const way = relative(directory, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}
