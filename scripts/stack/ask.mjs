// Gives generated settings to pilot-lint and to pi-stack, and prints each case on which they disagree.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { scratchDirectory, writeFiles } from "../lib/files.mjs";
import { Random } from "../lib/random.mjs";
import * as budgets from "./budgets.mjs";
import { loadStack } from "./bundle.mjs";
import * as launches from "./launches.mjs";
import * as values from "./values.mjs";

/** @typedef {{settings: object, args: string[], payload?: object, key_variable?: string}} Question */
/** @typedef {{directory: string, ask: (question: Question) => any}} Project `ask` leaves the settings in `directory` */
/**
 * @typedef {object} Result
 * @property {Question} question
 * @property {Record<string, unknown>} expected pi-stack's answer
 * @property {Record<string, unknown>} actual pilot-lint's answer, in the same form
 * @property {string[]} faults any other disagreements
 * @property {string[]} seen what the case exercised, for the summary
 */
/** @typedef {(stack: import("./bundle.mjs").Stack, random: Random, project: Project) => Result} Comparison */

const SUBJECTS = { launches, values, budgets };

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    modules: { type: "string", default: "" },
    binary: { type: "string", default: "" },
    cases: { type: "string", default: "1000" },
    record: { type: "string" },
    seed: { type: "string", default: "1" },
  },
});
if (positionals.length !== 1 || ![options.cases, options.seed].every((number) => /^\d+$/.test(number))) {
  console.error("usage: scripts/ask-stack CHECKOUT [--binary FILE] [--cases COUNT] [--record FILE] [--seed NUMBER]");
  process.exit(2);
}

const scratch = scratchDirectory();
const [home, directory] = [join(scratch, "home"), join(scratch, "project")];
mkdirSync(home);
// Some resolvers also read the user's settings and the environment.
for (const name of Object.keys(process.env)) if (name.startsWith("PI_")) delete process.env[name];
process.env.HOME = home;

const names = Object.values(SUBJECTS).flatMap((subject) => subject.FUNCTIONS);
const stack = await loadStack({ checkout: positionals[0], modules: options.modules, scratch, names });

/** @param {Question} question */
function ask({ settings, args, payload, key_variable }) {
  writeFiles(directory, { ".pi/settings.json": JSON.stringify(settings) });
  const env = { HOME: home, ...(key_variable && { [key_variable]: "made-up" }) };
  const command = [...args, "--format", "json", "--pi-stack-version", stack.version];
  const input = JSON.stringify(payload);
  const run = spawnSync(resolve(options.binary), command, { cwd: directory, env, input, encoding: "utf8" });
  if (!run.stdout)
    throw new Error(`${options.binary} failed on ${JSON.stringify(settings)}: ${run.error ?? run.stderr}`);
  return JSON.parse(run.stdout);
}

/** @param {Result} result */
function disagreements({ expected, actual, faults }) {
  const names = Object.keys({ ...expected, ...actual }).filter(
    (name) => !isDeepStrictEqual(expected[name], actual[name]),
  );
  /** @param {string} name */
  const describe = (name) =>
    `${name}: pi-stack has ${JSON.stringify(expected[name])}, but pilot-lint ${JSON.stringify(actual[name])}`;
  return [...names.map(describe), ...faults];
}

if (options.record) writeFileSync(options.record, "");
let failed = 0;
for (const [subject, { compare }] of Object.entries(SUBJECTS)) {
  const random = new Random(Number(options.seed));
  /** @type {Map<string, number>} */
  const seen = new Map();
  for (let index = 0; index < Number(options.cases); index++) {
    const result = compare(stack, random, { directory, ask });
    const found = disagreements(result);
    if (found.length > 0) {
      failed++;
      for (const text of found) console.log(`${subject} ${index}: ${text}`);
      console.log(`    ${JSON.stringify(result.question)}`);
    }
    for (const name of new Set(result.seen)) seen.set(name, (seen.get(name) ?? 0) + 1);
    const recorded = { version: stack.version, subject, ...result.question, expected: result.expected };
    if (options.record) appendFileSync(options.record, `${JSON.stringify(recorded)}\n`);
  }
  console.log(`${options.cases} ${subject}: ${[...seen].map(([name, times]) => `${name} ${times}`).join(", ")}`);
}
console.log(`pi-stack ${stack.version}: ${failed} cases disagree`);
process.exit(failed > 0 ? 1 : 0);
