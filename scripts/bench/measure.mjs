// Ways to take one measurement: a process's time, its peak memory, and the language server's answer time.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { scratchDirectory } from "../lib/files.mjs";
import { readJson } from "../lib/schemas.mjs";

/**
 * @typedef {object} Command
 * @property {string} cwd
 * @property {string[]} words
 * @property {string[]} [before] what puts the input back before each run
 * @property {boolean} [mayFail] whether status 1, "did not pass", is an answer too
 */

const SECONDS_PER_ROUND = 0.2;
const MIN_RUNS = 3;
const SECONDS_TO_WARM_UP = 0.8;
const MAX_WARM_UPS = 12;
const EDITS_PER_ROUND = 100;
const report = join(scratchDirectory(), "report");

/** @param {number[]} samples */
export const median = (samples) => samples.toSorted((a, b) => a - b)[samples.length >> 1];

/** @param {string[]} words */
const quoted = (words) => words.map((word) => (/^[\w./-]+$/.test(word) ? word : JSON.stringify(word))).join(" ");

/**
 * Runs `command` once, behind `wrapper`. A command that gives up early must not pass for a fast one.
 * @param {Command} command
 * @param {string[]} wrapper
 */
function run({ cwd, words, before, mayFail }, wrapper = []) {
  if (before) execFileSync(before[0], before.slice(1), { cwd });
  const [program, ...args] = [...wrapper, ...words];
  const { status, error, stdout, stderr } = spawnSync(program, args, { cwd, maxBuffer: Infinity });
  if (status === 0 || (status === 1 && mayFail)) return;
  const output = `${error ?? stderr + stdout.toString()}`.slice(0, 2000);
  throw new Error(`${quoted(words.slice(0, 8))} ended with status ${status}:\n${output}`);
}

/**
 * What hyperfine measures, in seconds.
 * @param {Command} command
 * @returns {{median: number}}
 */
function timed(command) {
  run(command);
  const prepare = command.before ? ["--prepare", quoted(command.before)] : [];
  /** @param {number} runs */
  function result(runs) {
    const flags = ["--shell=none", "--ignore-failure", `--runs=${runs}`, `--export-json=${report}`, ...prepare];
    execFileSync("hyperfine", [...flags, quoted(command.words)], { cwd: command.cwd, stdio: "pipe" });
    return readJson(report).results[0];
  }
  // The first run sets the counts. Node's own clock would add its cost of starting a program, which grows with its heap.
  const once = result(1).median;
  // For some runs, a virtual machine is slow to supply the memory that it gave back while idle.
  const warm = result(Math.min(MAX_WARM_UPS, Math.ceil(SECONDS_TO_WARM_UP / once))).median;
  return result(Math.max(MIN_RUNS, Math.ceil(SECONDS_PER_ROUND / warm)));
}

/**
 * The median time of a whole process.
 * @param {Command} command
 */
export const milliseconds = (command) => timed(command).median * 1000;

/**
 * The peak resident memory of a process, in MiB.
 * @param {Command} command
 */
export function mebibytes(command) {
  run(command, ["time", "--quiet", "--format=%M", `--output=${report}`]);
  return Number(readFileSync(report, "utf8")) / 1024;
}

/**
 * The median time from sending an edit to receiving its diagnostics, in milliseconds.
 * @param {string} binary
 * @param {string} path the file being edited
 * @param {string[]} texts what it is changed to, in turn
 */
export async function editMilliseconds(binary, path, texts) {
  const server = spawn(binary, ["lsp"], { stdio: ["pipe", "pipe", "inherit"] });
  const output = server.stdout.setEncoding("utf8")[Symbol.asyncIterator]();
  /** @param {object} message */
  function frame(message) {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    return Buffer.from(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }
  /** @param {Buffer} request @param {string} mark text that the answer holds */
  async function exchange(request, mark) {
    const start = performance.now();
    server.stdin.write(request);
    for (let answer = ""; !answer.includes(mark); ) {
      const { value, done } = await output.next();
      if (done) throw new Error(`the language server ended without sending ${mark}`);
      answer += value;
    }
    return performance.now() - start;
  }

  const uri = pathToFileURL(path).href;
  const diagnostics = "textDocument/publishDiagnostics";
  await exchange(frame({ id: 1, method: "initialize", params: { processId: null, capabilities: {} } }), '"result"');
  server.stdin.write(frame({ method: "initialized", params: {} }));
  const textDocument = { uri, languageId: "json", version: 0, text: texts[0] };
  await exchange(frame({ method: "textDocument/didOpen", params: { textDocument } }), diagnostics);
  const times = [];
  for (let version = 1; version <= EDITS_PER_ROUND; version++) {
    const params = { textDocument: { uri, version }, contentChanges: [{ text: texts[version % texts.length] }] };
    times.push(await exchange(frame({ method: "textDocument/didChange", params }), diagnostics));
  }
  server.kill();
  await once(server, "exit");
  return median(times);
}
