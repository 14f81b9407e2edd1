// Compares the extensions, skills and prompts that `show --with-user` lists with those of pi's package manager.
// No extension is run, and nothing is installed.
import { spawnSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { scratchDirectory, writeFiles } from "../lib/files.mjs";
import { Random } from "../lib/random.mjs";
import { KINDS, resourceSetup } from "./resource-setups.mjs";

/** @typedef {{cwd: string, home: string, agentDir: string}} Place */

const { values: options } = parseArgs({
  strict: false,
  options: {
    modules: { type: "string", default: "" },
    binary: { type: "string", default: "" },
    setups: { type: "string", default: "2000" },
    seed: { type: "string", default: "1" },
  },
});
const binary = resolve(String(options.binary));
const scratch = scratchDirectory();
for (const name of Object.keys(process.env)) delete process.env[name];
Object.assign(process.env, { PATH: scratch, PI_OFFLINE: "1" });

/** @param {string} file */
const load = (file) =>
  import(pathToFileURL(join(String(options.modules), "@earendil-works/pi-coding-agent/dist", file)).href);
const pi = await load("index.js");
const { builtInExtensions } = await load("extensions/index.js");
const builtinExtensions = builtInExtensions.map((/** @type {{name: string}} */ { name }) => name);

/**
 * @param {string} top
 * @param {import("./resource-setups.mjs").ResourceSetup} setup
 * @returns {Place}
 */
function layOut(top, { files, links }) {
  writeFiles(
    top,
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll("TOP/", `${top}/`)])),
  );
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(top, path));
  return { cwd: join(top, "project"), home: join(top, "home"), agentDir: join(top, "home/.pi/agent") };
}

/**
 * A Markdown file other than SKILL.md is a skill only if it has a description, and pilot-lint lists no other.
 * @param {Place} place
 * @param {string[]} skillPaths
 * @returns {{name: string, filePath: string}[]}
 */
const skillsAt = ({ cwd, agentDir }, skillPaths) =>
  pi.loadSkills({ cwd, agentDir, skillPaths, includeDefaults: false }).skills;

/**
 * One line for each resource in pi's order, and then one for each skill that the session gets.
 * @param {Place} place
 * @param {boolean} projectTrusted
 */
async function linesOfPi(place, projectTrusted) {
  const { cwd, agentDir, home } = place;
  process.env.HOME = home;
  const settingsManager = pi.SettingsManager.create(cwd, agentDir, { projectTrusted });
  /** @type {Record<string, {path: string, enabled: boolean, metadata: Record<string, string>}[]>} */
  const found = await new pi.DefaultPackageManager({ cwd, agentDir, settingsManager, builtinExtensions }).resolve();
  found.skills = found.skills.filter(({ path }) => path.endsWith("/SKILL.md") || skillsAt(place, [path]).length > 0);
  /** @type {Record<string, string>} */
  const origins = { local: "settings", auto: "directory", builtin: "built-in" };
  const lines = KINDS.flatMap((kind) =>
    found[kind].map(({ path, enabled, metadata: { scope, origin, source } }) =>
      [kind, path, scope, origin === "package" ? origin : origins[source], enabled].join(" "),
    ),
  );
  const enabled = found.skills.filter(({ enabled }) => enabled).map(({ path }) => path);
  return sortBuiltIns([...lines, ...skillsAt(place, enabled).map(({ name, filePath }) => `skill ${name} ${filePath}`)]);
}

/** @param {Place} place */
function linesOfShow({ cwd, home }) {
  const run = spawnSync(binary, ["show", "--with-user", "--format", "json"], {
    cwd,
    env: { HOME: home },
    encoding: "utf8",
  });
  if (run.status !== 0) throw new Error(`${binary} failed in ${cwd}: ${run.error ?? run.stdout + run.stderr}`);
  /** @type {Record<string, Record<string, string>[]>} */
  const found = JSON.parse(run.stdout).resources;
  /** @param {string} path */
  const absolute = (path) => (path.startsWith("builtin:") ? path : resolve(cwd, path.replace(/^~/, home)));
  const lines = KINDS.flatMap((kind) =>
    found[kind].map(({ path, layer, origin, enabled }) => [kind, absolute(path), layer, origin, enabled].join(" ")),
  );
  const used = found.skills.filter(({ enabled, shadowed_by, fault }) => enabled && !shadowed_by && !fault);
  return sortBuiltIns([...lines, ...used.map(({ name, path }) => `skill ${name} ${absolute(path)}`)]);
}

/**
 * The order among the built-in extensions makes no difference.
 * @param {string[]} lines
 */
function sortBuiltIns(lines) {
  return [
    ...lines.filter((line) => !line.includes(" builtin:")),
    ...lines.filter((line) => line.includes(" builtin:")).sort(),
  ];
}

const random = new Random(Number(options.seed));
const tally = { compared: 0, off: 0, failed: 0 };
for (let index = 0; index < Number(options.setups); index++) {
  const setup = resourceSetup(random);
  const top = join(scratch, String(index));
  const place = layOut(top, setup);
  const [shown, expected] = [linesOfShow(place), await linesOfPi(place, setup.trusted)];
  const first = [...expected, undefined].findIndex((line, position) => line !== shown[position]);
  if (first >= 0) {
    tally.failed++;
    console.log(`set-up ${index}:\n    pi has          ${expected[first]}\n    pilot-lint has  ${shown[first]}`);
    console.log(`    ${JSON.stringify(setup)}`);
  }
  tally.compared += expected.length;
  tally.off += expected.filter((line) => line.endsWith(" false")).length;
  rmSync(top, { recursive: true });
}
console.log(
  `${options.setups} set-ups with ${tally.compared} resources, ${tally.off} of them off: ${tally.failed} disagree`,
);
process.exit(tally.failed > 0 || tally.compared === 0 ? 1 : 0);
