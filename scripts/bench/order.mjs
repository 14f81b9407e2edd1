// Writes the linker script that lays side by side the functions which a run on one file calls, with findings and without.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder, writeFiles } from "../lib/files.mjs";
import { Random } from "../lib/random.mjs";
import { SETTINGS, teamProject, withMistakes } from "./inputs.mjs";
import { repository } from "./repository.mjs";

const [binary, script] = process.argv.slice(2);
const [cwd, calls, random] = [scratchFolder(), join(scratchFolder(), "calls"), new Random(1)];

/** @type {Set<string>} */
const names = new Set();

/** @param {string[]} files */
function record(files) {
  const flags = ["--tool=callgrind", "--demangle=no", "--compress-strings=no", `--callgrind-out-file=${calls}`];
  const { status, stderr } = spawnSync("valgrind", [...flags, binary, ...files], { cwd });
  if (status !== 0 && status !== 1) throw new Error(`pilot-lint ended with status ${status}:\n${stderr}`);
  const called = readFileSync(calls, "utf8").match(/(?<=^fn=)(_ZN.*17h(?=[0-9a-f]{16}E)|_R\w+)/gm);
  if (!called) throw new Error(`found no function's name: is ${binary} stripped?`);
  // Without the hashes, which change with the compiler.
  for (const name of called.map((name) => name.replaceAll(/Cs[0-9a-zA-Z]+_/g, "*")).sort()) names.add(name);
}

const project = teamProject(random);
repository(cwd, project);
record([SETTINGS]);
// Then the commonest findings: a repeated package, missing paths, a retired model and a misspelt key.
const faulty = JSON.parse(withMistakes(random, project, 1)[SETTINGS]);
const slips = { defaultProvider: "openai-codex", defaultModel: "gpt-5.4", theem: "dark" };
writeFiles(cwd, { [join("other", SETTINGS)]: JSON.stringify({ ...faulty, ...slips }, null, 2) });
record([join("other", SETTINGS)]);

const lines = [...names].map((name) => `    *(.text*.${name}*)\n`);
const head = "/* Written by scripts/order-code. Linux loads a program 64 KiB at a time, so what runs should lie together. */";
writeFileSync(script, `${head}\nSECTIONS {\n  .text.start_up : {\n${lines.join("")}  }\n} INSERT AFTER .text;\n`);
