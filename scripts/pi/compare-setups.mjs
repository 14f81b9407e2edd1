// Compares what `show --with-user` says of generated set-ups with what pi does in them.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../lib/files.mjs";
import { loadSessions } from "./session.mjs";
import { setup } from "./setups.mjs";

/** @typedef {import("./session.mjs").Machine} Machine */
/** @typedef {import("./session.mjs").Session} Session */

const SETUPS_PER_PROGRAM_START = 50;

/**
 * @param {string} directory
 * @param {import("./setups.mjs").Setup} files
 * @returns {Machine}
 */
function layOut(directory, { home, project, env }) {
  const [homeDir, cwd] = [join(directory, "home"), join(directory, "project")];
  /** @param {string} text */
  const placed = (text) => text.replaceAll("PROJECT_DIR", cwd).replaceAll("PARENT_DIR", directory);
  writeFiles(homeDir, Object.fromEntries(Object.entries(home).map(([path, text]) => [path, placed(text)])));
  mkdirSync(cwd, { recursive: true });
  writeFiles(cwd, project);
  const isolated = { HOME: homeDir, PATH: homeDir, TMPDIR: homeDir, PI_OFFLINE: "1" };
  return { cwd, agentDir: join(homeDir, ".pi/agent"), env: { ...env, ...isolated } };
}

/**
 * @param {string} binary
 * @param {Machine} machine
 */
function show(binary, { cwd, env }) {
  const run = spawnSync(binary, ["show", "--with-user", "--format", "json"], { cwd, env, encoding: "utf8" });
  if (run.status !== 0) throw new Error(`${binary} failed in ${cwd}: ${run.error ?? run.stdout + run.stderr}`);
  return JSON.parse(run.stdout);
}

/** @param {Session} session */
const describe = ({ model, thinking }) => (model ? `${model} with thinking ${thinking}` : "no model");

/**
 * Returns the number of set-ups on which pilot-lint and pi disagree, and prints each.
 * @param {object} options
 * @param {string} options.modules the node_modules directory that holds pi
 * @param {string} options.binary
 * @param {string} options.scratch
 * @param {import("../lib/random.mjs").Random} options.random
 * @param {number} options.count
 * @param {string} [options.record] a file for the set-ups and pi's answers, one on each line
 */
export async function compareSetups({ modules, binary, scratch, random, count, record }) {
  const pi = await loadSessions(modules);
  if (record) writeFileSync(record, "");
  /** @type {Map<string, number>} */
  const reasons = new Map();
  let failed = 0;
  for (let index = 0; index < count; index++) {
    const files = setup(random);
    const directory = join(scratch, `setups/${index}`);
    const machine = layOut(directory, files);
    // pilot-lint goes first, because pi writes to the agent directory as it starts.
    const shown = show(binary, machine);
    const started = await pi.session(machine);
    const answers = [{ who: "pilot-lint says", session: shown.session }];
    if (index % SETUPS_PER_PROGRAM_START === 0)
      answers.push({ who: "the program starts", session: pi.programSession(machine) });
    const other = answers.find(({ session }) => describe(session) !== describe(started));
    if (other) {
      failed++;
      console.log(`set-up ${index}: pi starts ${describe(started)}, but ${other.who} ${describe(other.session)}`);
      console.log(`    ${JSON.stringify(files)}`);
    }
    if (record) appendFileSync(record, `${JSON.stringify({ ...files, ...started })}\n`);
    reasons.set(shown.session.reason, (reasons.get(shown.session.reason) ?? 0) + 1);
    rmSync(directory, { recursive: true });
  }
  console.log(`${count} set-ups: ${[...reasons].map(([reason, times]) => `${reason} ${times}`).join(", ")}`);
  return failed;
}
