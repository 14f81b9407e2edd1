// A home directory and a project in which the real pi runs with our package.
import { execFile, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { chmodSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { scratchDirectory, writeFiles } from "../lib/files.mjs";
import { startModel } from "./model.mjs";

export const PACKAGE = resolve(import.meta.dirname, "../../packaging/npm");
export const BINARY = resolve(process.env.PILOT_LINT_BINARY ?? "");
const PI = join(process.env.PI_MODULES ?? "", ".bin/pi");
const PI_OPTIONS = ["--offline", "--no-session", "--model", "scripted/script", "--tools", "+codemode"];
const scratch = scratchDirectory();

/**
 * @param {Record<string, string>} files by path from the project, whose parent is the home directory
 * @param {string} agentDirectory by path from the home directory
 */
export async function createMachine(files = {}, agentDirectory = ".pi/agent") {
  const home = mkdtempSync(join(scratch, "home-"));
  const [project, bin, agent] = ["project", "bin", agentDirectory].map((name) => join(home, name));
  for (const directory of [project, bin]) mkdirSync(directory);
  symlinkSync(BINARY, join(bin, "pilot-lint"));
  const model = await startModel();
  writeFiles(agent, {
    "settings.json": JSON.stringify({ packages: [PACKAGE] }),
    "models.json": JSON.stringify({ providers: { scripted: model.provider } }),
  });
  writeFiles(project, files);
  const env = { HOME: home, PATH: bin, PI_CODING_AGENT_DIR: agent, SCRIPTED_KEY: "none" };

  /** @param {string[]} args */
  function pi(...args) {
    const run = promisify(execFile)(process.execPath, [PI, ...args], { cwd: project, env });
    run.child.stdin?.end();
    return run;
  }

  return {
    home,
    project,
    model,
    pi,
    /** @param {string[]} args */
    print: (...args) => pi(...PI_OPTIONS, ...args),
    /** @param {string[]} directories */
    prependToPath(...directories) {
      env.PATH = [...directories, env.PATH].join(delimiter);
    },
    /**
     * @param {string | undefined} text what takes the place of the program; without it, the program is missing
     * @param {string} directory
     */
    setProgram(text, directory = bin) {
      rmSync(join(directory, "pilot-lint"), { force: true });
      if (text === undefined) return;
      writeFiles(directory, { "pilot-lint": text });
      chmodSync(join(directory, "pilot-lint"), 0o755);
    },
    /** @param {import("node:test").TestContext} test pi stops when it ends */
    start(test) {
      const args = [PI, ...PI_OPTIONS, "--mode", "rpc"];
      const child = spawn(process.execPath, args, { cwd: project, env, stdio: ["pipe", "pipe", "inherit"] });
      test.after(() => child.kill());
      return connect(child, model);
    },
  };
}

/**
 * Talks to a pi that runs in RPC mode.
 * @param {import("node:child_process").ChildProcessByStdio<import("node:stream").Writable, import("node:stream").Readable, null>} child
 * @param {Awaited<ReturnType<typeof startModel>>} model
 */
function connect(child, model) {
  const events = new EventEmitter();
  /** @type {string[]} what the user has been shown */
  const notices = [];
  createInterface({ input: child.stdout }).on("line", (line) => {
    const event = JSON.parse(line);
    if (event.method === "notify") notices.push(event.message);
    if (event.type === "extension_error") events.emit("error", new Error(line));
    else events.emit(event.method ?? event.type);
  });
  child.on("exit", (status, signal) => {
    if (!child.killed) events.emit("error", new Error(`pi ended with ${status ?? signal}`));
  });

  /**
   * @param {string} message
   * @param {string} lastEvent
   */
  async function prompt(message, lastEvent) {
    child.stdin.write(`${JSON.stringify({ type: "prompt", message })}\n`);
    await once(events, lastEvent);
  }

  return {
    notices,
    nextNotice: () => once(events, "notify"),
    /** @param {import("./model.mjs").ToolCall[]} calls which the model makes in one answer */
    async call(...calls) {
      model.willCall(calls);
      await prompt("Go on.", "agent_settled");
      return model.toolResults();
    },
    /** What the user is shown for `/lint`. */
    async lint(argument = "") {
      await prompt(`/lint ${argument}`, "response");
      return notices.at(-1) ?? "";
    },
  };
}
