// The benchmark's rows: what each one sets up, and what it compares pilot-lint with.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { scratchDirectory, writeFiles } from "../lib/files.mjs";
import {
  agentDirectory,
  hugeProject,
  remoteProject,
  SETTINGS,
  smallProject,
  teamProject,
  withMistakes,
} from "./inputs.mjs";
import { editMilliseconds, mebibytes, milliseconds } from "./measure.mjs";
import { git, repository } from "./repository.mjs";

/** @typedef {import("./inputs.mjs").Project} Project */
/** @typedef {import("./measure.mjs").Command} Command */
/** @typedef {() => number | Promise<number>} Measure */
/** @typedef {{work: string, unit: string, ours: Measure, beside: Record<string, Measure>}} Row */
/**
 * @typedef {object} Setup
 * @property {string} cwd an empty directory for the inputs
 * @property {string} binary
 * @property {Record<string, string[]>} peers commands that take the files as further arguments
 * @property {import("../lib/random.mjs").Random} random
 * @property {(full: number) => number} scaled
 */

const FILES_PER_DIRECTORY = 20;
const REPLACE_MODEL = ["model", "replace", "openai/gpt-4o", "openai/gpt-5.5", "--dry-run"];
const COMMANDS = [
  ["--diff"],
  ["--since", "HEAD"],
  REPLACE_MODEL,
  ["profile", "diff", "codex"],
  ["profile", "apply", "baseline", "--dry-run"],
  ["show"],
  ["launch", "--goal", "tidy the tests"],
  ...["concise", "json", "github", "sarif"].map((format) => ["--format", format]),
];

/**
 * @param {Setup} setup
 * @param {string} work
 * @param {string[]} files
 * @param {{withMemory?: boolean, mayFail?: boolean}} options
 * @returns {Row[]}
 */
export function besidePeers({ cwd, binary, peers }, work, files, { withMemory, mayFail } = {}) {
  /** @param {string} unit @param {(command: Command) => number} measure */
  function row(unit, measure) {
    /** @param {string[]} words */
    const on = (words) => () => measure({ cwd, words: [...words, ...files], mayFail });
    const beside = Object.fromEntries(Object.entries(peers).map(([name, words]) => [name, on(words)]));
    return { work, unit, ours: on([binary]), beside };
  }
  return [row("ms", milliseconds), ...(withMemory ? [row("MiB", mebibytes)] : [])];
}

/**
 * @param {Setup} setup
 * @param {string} kind
 * @param {typeof teamProject} project
 * @param {{mayFail?: boolean}} options
 */
export function manyProjects(setup, kind, project, options = {}) {
  // Short names, because hyperfine takes the whole command as one argument, and Linux limits that to 128 KiB.
  const directories = Array.from({ length: setup.scaled(5000) }, (_, index) => index.toString(36));
  git(setup.cwd, "init", "--quiet");
  for (const directory of directories) writeFiles(join(setup.cwd, directory), project(setup.random));
  const files = directories.map((directory) => join(directory, SETTINGS));
  return besidePeers(setup, `${files.length} projects, ${kind}`, files, options);
}

/**
 * Ten times the findings on one line should cost about ten times as much.
 * @param {Setup} setup
 * @returns {Row[]}
 */
function limits({ cwd, binary, scaled }) {
  const [few, many] = [scaled(2000), scaled(20_000)];
  /** @param {number} count */
  const levels = (count) => Array.from({ length: count }, (_, index) => [`own/model-${index}`, "High"]);
  for (const count of [few, many]) {
    writeFiles(cwd, { [`${count}.json`]: JSON.stringify({ modelThinkingLevels: Object.fromEntries(levels(count)) }) });
  }
  const formats = ["human", "concise", "json", "github", "sarif"].map((format) => ["--format", format]);
  return [...formats, ["--diff"]].flatMap((args) => {
    /** @param {string} unit @param {(command: Command) => number} measure */
    function row(unit, measure) {
      /** @param {number} count */
      const on = (count) => () => measure({ cwd, words: [binary, ...args, `${count}.json`], mayFail: true });
      const work = `\`${args.join(" ")}\`, ${many} findings on one line`;
      return { work, unit, ours: on(many), beside: { [`${few} findings`]: on(few) } };
    }
    return [row("ms", milliseconds), row("MiB", mebibytes)];
  });
}

/**
 * @param {Setup} setup
 * @returns {Row[]}
 */
function largeRepository({ cwd, binary, random, scaled }) {
  const count = scaled(100_000);
  const project = teamProject(random);
  const sources = Array.from({ length: count }, (_, index) => {
    const directory = Math.floor(index / FILES_PER_DIRECTORY);
    return [`src/area-${directory % 50}/part-${directory}/file-${index}.ts`, `export const id = ${index};\n`];
  });
  repository(cwd, { ...Object.fromEntries(sources), ...project, ".gitignore": "node_modules/\ndist/\n*.log\n" });
  git(cwd, "gc", "--quiet");
  writeFiles(cwd, withMistakes(random, project, 1));
  git(cwd, "add", SETTINGS);
  /** @param {string} work @param {string[]} flags @param {string} peer */
  const row = (work, flags, peer) => ({
    work: `${work}, ${count} files`,
    unit: "ms",
    ours: () => milliseconds({ cwd, words: [binary, ...flags], mayFail: true }),
    beside: { [`\`${peer}\``]: () => milliseconds({ cwd, words: peer.split(" ") }) },
  });
  return [
    row("`--staged`", ["--staged"], "git diff --cached --name-only"),
    row("Search", [], "git ls-files -co --exclude-standard"),
  ];
}

/**
 * @param {string[]} args
 * @param {string} input
 * @param {Measure} ours
 * @param {Row["beside"]} beside
 * @returns {Row}
 */
function commandRow(args, input, ours, beside) {
  return { work: `\`${args.join(" ")}\`, ${input}`, unit: "ms", ours, beside };
}

/**
 * @param {Setup} setup
 * @param {Project} project
 * @param {number} mistakes
 * @returns {Row[]}
 */
function everyCommand({ cwd, binary, random }, project, mistakes) {
  repository(cwd, project);
  const text = withMistakes(random, project, mistakes)[SETTINGS];
  writeFiles(cwd, { "unfixed.txt": text });
  /** @param {string} path */
  const store = (path) => ["dd", "if=unfixed.txt", `of=${path}`, "bs=16M", "conv=fsync", "status=none"];
  /** @param {string[]} words */
  const timed = (words) => () => milliseconds({ cwd, words, before: store(SETTINGS), mayFail: true });
  const beside = { "plain lint": timed([binary]) };
  const input = `${Math.round(text.length / 1000)} KB, ${mistakes} mistakes`;
  /** @param {string[]} args */
  const row = (args) => commandRow(args, input, timed([binary, ...args]), beside);
  const disk = { work: "… only storing as many bytes, with `dd`", unit: "ms", ours: timed(store("copy.txt")), beside };
  return [row(["--fix"]), disk, ...COMMANDS.map(row)];
}

/**
 * Many projects in a packed repository, each with a staged mistake.
 * @param {Setup} setup
 * @returns {Row[]}
 */
function manyChanges({ cwd, binary, random, scaled }) {
  const projects = Array.from({ length: scaled(1000) }, () => remoteProject(random));
  /** @param {Project[]} all */
  const files = (all) => Object.fromEntries(all.map((one, index) => [join(`p${index}`, SETTINGS), one[SETTINGS]]));
  repository(cwd, files(projects));
  git(cwd, "gc", "--quiet");
  writeFiles(cwd, files(projects.map((project) => withMistakes(random, project, 1))));
  git(cwd, "add", "--all");
  /** @param {string[]} args */
  const timed = (args) => () => milliseconds({ cwd, words: [binary, ...args], mayFail: true });
  const beside = { "plain lint": timed([]) };
  const commands = [...COMMANDS.filter(([first]) => first.startsWith("--")), REPLACE_MODEL, ["show", "."]];
  const rows = commands.map((args) => commandRow(args, `${projects.length} changed projects`, timed(args), beside));
  // In a copy, so that the other rows keep their mistakes.
  const copy = scratchDirectory();
  cpSync(cwd, copy, { recursive: true });
  const fix = { cwd: copy, words: [binary, "--fix"], before: ["sh", "-c", "git checkout-index --all --force && sync"] };
  return [...rows, commandRow(["--fix"], `${projects.length} changed projects`, () => milliseconds(fix), beside)];
}

/**
 * The hook on a commit that changes many files. In one copy of the repository, each of them lacks its last brace.
 * @param {Setup} setup
 * @returns {Row[]}
 */
function manyStaged({ cwd, binary, random, scaled }) {
  const projects = Array.from({ length: scaled(1000) }, () => remoteProject(random));
  /** @type {Record<string, (project: Project) => string>} */
  const edits = {
    valid: (project) => project[SETTINGS].replace("{", '{\n  "quietStartup": true,'),
    broken: (project) => project[SETTINGS].trimEnd().slice(0, -1),
  };
  return Object.entries(edits).map(([name, edit]) => {
    const root = join(cwd, name);
    /** @param {(project: Project) => string} text */
    const files = (text) => Object.fromEntries(projects.map((one, index) => [join(`p${index}`, SETTINGS), text(one)]));
    repository(
      root,
      files((project) => project[SETTINGS]),
    );
    git(root, "gc", "--quiet");
    writeFiles(root, files(edit));
    git(root, "add", "--all");
    /** @param {string[]} args */
    const timed = (args) => () => milliseconds({ cwd: root, words: [binary, ...args], mayFail: true });
    const input = `${projects.length} changed files, ${name}`;
    return commandRow(["--staged"], input, timed(["--staged"]), { "plain lint": timed([]) });
  });
}

/**
 * `log` on a history in which each commit moves a cap.
 * @param {Setup} setup
 * @returns {Row[]}
 */
function history({ cwd, binary, random, scaled }) {
  const [project, commits] = [teamProject(random), scaled(200)];
  repository(cwd, project);
  for (let cap = 1; cap <= commits; cap++) {
    writeFiles(cwd, { [SETTINGS]: project[SETTINGS].replace(/"hardCapUsd": \d+/, `"hardCapUsd": ${100 + cap}`) });
    git(cwd, "commit", "--quiet", "--all", `--message=Raise the cap to ${100 + cap}`);
  }
  git(cwd, "gc", "--quiet");
  const ours = () => milliseconds({ cwd, words: [binary, "log"] }) / commits;
  const beside = { "plain lint": () => milliseconds({ cwd, words: [binary], mayFail: true }) };
  return [commandRow(["log"], `for each of ${commits} commits`, ours, beside)];
}

/**
 * Each other kind of file, beside the settings in the same directory.
 * @param {Setup} setup
 * @returns {Row[]}
 */
function otherKinds({ cwd, binary, random }) {
  const files = agentDirectory(random);
  repository(cwd, files);
  /** @param {string} path */
  const timed = (path) => () => milliseconds({ cwd, words: [binary, path], mayFail: true });
  const [settings, ...others] = Object.keys(files);
  const beside = { "lint of the settings": timed(settings) };
  /** @param {string} path */
  const work = (path) => `${path}, ${Math.round(files[path].length / 1000)} KB`;
  return others.map((path) => ({ work: work(path), unit: "ms", ours: timed(path), beside }));
}

/** @type {Record<string, (setup: Setup) => Row[]>} */
export const GROUPS = {
  one(setup) {
    repository(setup.cwd, teamProject(setup.random));
    return besidePeers(setup, "One 7 KB file", [SETTINGS], { withMemory: true });
  },
  varied: (setup) => manyProjects(setup, "varied 7 KB files, about five local packages each", teamProject),
  remote: (setup) => manyProjects(setup, "varied 7 KB files, remote packages only", remoteProject),
  small: (setup) => manyProjects(setup, "typical small files", smallProject),
  huge(setup) {
    const bytes = setup.scaled(5e6);
    repository(setup.cwd, hugeProject(setup.random, bytes));
    return besidePeers(setup, `One ${bytes / 1e6} MB file of distinct packages`, [SETTINGS], { withMemory: true });
  },
  git: largeRepository,
  limits,
  commands: (setup) => everyCommand(setup, teamProject(setup.random), 2),
  findings: (setup) => everyCommand(setup, teamProject(setup.random), setup.scaled(5000)),
  large: (setup) => everyCommand(setup, hugeProject(setup.random, setup.scaled(5e6)), 2),
  changes: manyChanges,
  staged: manyStaged,
  log: history,
  kinds: otherKinds,
  lsp({ cwd, binary, random }) {
    const project = teamProject(random);
    repository(cwd, project);
    const texts = [project[SETTINGS], withMistakes(random, project, 1)[SETTINGS]];
    const ours = () => editMilliseconds(binary, join(cwd, SETTINGS), texts);
    const beside = { "whole-process lint": () => milliseconds({ cwd, words: [binary, SETTINGS] }) };
    return [{ work: "Edit to diagnostics in `lsp`, 7 KB", unit: "ms", ours, beside }];
  },
};
