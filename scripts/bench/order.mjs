// Writes the linker script that lays side by side the functions which a run on one file calls, with findings and without.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder, writeFiles } from "../lib/files.mjs";
import { Random } from "../lib/random.mjs";
import { SETTINGS, teamProject, withMistakes } from "./inputs.mjs";
import { repository } from "./repository.mjs";

const [binary, script] = process.argv.slice(2);
const [cwd, calls, random] = [scratchFolder(), join(scratchFolder(), "calls"), new Random(1)];

/** The file of the C library that defines each of its functions. */
function cFiles() {
  const library = execFileSync("cc", ["-print-file-name=libc.a"], { encoding: "utf8" }).trim();
  const symbols = execFileSync("nm", ["--print-file-name", "--defined-only", "--quiet", library], {
    maxBuffer: Infinity,
  });
  return new Map(
    Array.from(symbols.toString().matchAll(/:([^:]+):\w+ [TtWi] (\w+)$/gm), ([, file, name]) => [name, file]),
  );
}
const C_FILES = cFiles();

/**
 * The sections that hold a function, without what changes with the compiler or the processor.
 * @param {string} name
 */
function sectionsOf(name) {
  if (name.startsWith("_ZN")) return `*(.text*.${name.replace(/(?<=17h)[0-9a-f]{16}E$/, "")}*)`;
  if (name.startsWith("_R")) return `*(.text*.${name.replaceAll(/Cs[0-9a-zA-Z]+_/g, "*")}*)`;
  const file = C_FILES.get(name)?.replace(/-(avx|evex|sse).*/, "-*");
  return file ? `*libc.a:${file}(.text*)` : [];
}

/** @type {Set<string>} */
const sections = new Set();

/** @param {string} file */
function record(file) {
  const flags = ["--tool=callgrind", "--demangle=no", "--compress-strings=no", `--callgrind-out-file=${calls}`];
  const { status, stderr } = spawnSync("valgrind", [...flags, binary, file], { cwd });
  if (status !== 0 && status !== 1) throw new Error(`pilot-lint ended with status ${status}:\n${stderr}`);
  const called = readFileSync(calls, "utf8").match(/(?<=^fn=)(_ZN.*17h[0-9a-f]{16}E|\w+)/gm) ?? [];
  if (!called.some((name) => name.includes("pilot_lint"))) throw new Error(`${binary} has no names of functions`);
  for (const pattern of called.flatMap(sectionsOf).sort()) sections.add(pattern);
}

const project = teamProject(random);
repository(cwd, project);
record(SETTINGS);
// Then the commonest findings: a repeated package, missing paths, a retired model and a misspelt key.
const faulty = JSON.parse(withMistakes(random, project, 1)[SETTINGS]);
const slips = { defaultProvider: "openai-codex", defaultModel: "gpt-5.4", theem: "dark" };
writeFiles(cwd, { [join("other", SETTINGS)]: JSON.stringify({ ...faulty, ...slips }, null, 2) });
record(join("other", SETTINGS));

const lines = [...sections].map((pattern) => `    ${pattern}\n`);
const head =
  "/* Written by scripts/order-code. Linux loads a program 64 KiB at a time, so what runs should lie together. */";
writeFileSync(script, `${head}\nSECTIONS {\n  .text.start_up : {\n${lines.join("")}  }\n} INSERT AFTER .text;\n`);
