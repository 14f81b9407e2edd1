// What the model and the user get from the extension, in the real pi.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { writeFiles } from "../lib/files.mjs";
import { BINARY, createMachine, PACKAGE } from "./machine.mjs";

const SETTINGS = ".pi/settings.json";
const BROKEN = '{"theme": "dark",}';
const OPTIONS = { timeout: 120_000 };

/** @type {(path: string, content: string) => import("./model.mjs").ToolCall} */
const write = (path, content) => ({ name: "write", input: { path, content } });
/** @type {(path: string, oldText: string, newText: string) => import("./model.mjs").ToolCall} */
const edit = (path, oldText, newText) => ({ name: "edit", input: { path, edits: [{ oldText, newText }] } });
/** @type {(command: string) => import("./model.mjs").ToolCall} */
const bash = (command) => ({ name: "bash", input: { command: `PATH=/usr/bin:/bin; ${command}` } });
/** @type {(path: string) => string[]} pi's own result of a write, with nothing added */
const plainResult = (path) => [`Successfully wrote to ${path}`];

test("the agent is told about its mistakes until it has corrected them", OPTIONS, async (t) => {
  const machine = await createMachine();
  const pi = machine.start(t);
  const text = '{"defaultThinkingLevl": "low", "compaction": {"enabled": "false"}}';
  const [first] = await pi.call(write(SETTINGS, text));
  assert.match(first, /^Successfully wrote.*\npilot-lint: your edits caused/);
  assert.match(first, /\n\.pi\/settings.json:1:58: error\[wrong-type\].*\n {2}help: .*\n.*warning\[unknown-key\]/);
  assert.equal(readFileSync(join(machine.project, SETTINGS), "utf8"), text);
  assert.deepEqual(await pi.call(write("notes.txt", "")), plainResult("notes.txt"));

  const [second] = await pi.call(edit(SETTINGS, '"false"', "false"));
  assert.match(second, /unknown-key/);
  assert.doesNotMatch(second, /wrong-type/);
  assert.match((await pi.call(edit(SETTINGS, "Levl", "Level")))[0], /^Successfully [^\n]*$/);
  assert.deepEqual(pi.notices, []);
});

test("each kind of file is checked under each form of its path, and no other file is", OPTIONS, async (t) => {
  const machine = await createMachine({}, "work");
  const pi = machine.start(t);
  for (const path of ["package.json", ".vscode/settings.json", "src/main.ts", "@.pi/settings.json", "~/mcp.json"]) {
    assert.deepEqual(await pi.call(write(path, BROKEN)), plainResult(path));
  }
  for (const path of [
    "./src/../.pi/mcp.json",
    "@scope/app/.pi/settings.json",
    "~/work/settings.json",
    "../work/mcp.json",
    join(machine.home, ".pi/agent/settings.json"),
    pathToFileURL(join(machine.home, "dot files/dot_pi/agent/settings.json")).href,
  ]) {
    assert.match((await pi.call(write(path, BROKEN)))[0], /\[invalid-json\]/, path);
  }
  assert.match((await pi.call(write(".pi/extensions/helper.ts", "export const a = 1;")))[0], /pi will not start/);
  assert.match((await pi.call(edit("~/work/models.json", '"script"', "7")))[0], /models\.json:1:\d+: error/);
  assert.match((await pi.call(write("pilot-lint.toml", "exclude = ")))[0], /pilot-lint\.toml:1:/);
});

test("an old error gives one line at the start, and is not the agent's to correct", OPTIONS, async (t) => {
  const machine = await createMachine({
    [SETTINGS]: '{"theme": 3, "maxTokens": 1, "packages": ["npm:Not valid"]}',
    "node_modules/kit/extensions/kit.ts": "export default function () {}",
  });
  const pi = machine.start(t);
  await pi.nextNotice();
  assert.match(pi.notices.join("\n"), /^pilot-lint: 1 error in pi's configuration\. Run \/lint for details\.$/);
  assert.deepEqual(await pi.call(write("notes.txt", "")), plainResult("notes.txt"));

  const [first] = await pi.call(edit(SETTINGS, "[", '[\n"npm:pi-example@1.0.0", '));
  assert.match(first, /errors before your edit.*\n.*`theme` is 3/);
  assert.doesNotMatch(first, /your edits caused|maxTokens/);
  // This edit adds only a note.
  assert.doesNotMatch((await pi.call(edit(SETTINGS, "[", '["../node_modules/kit", ')))[0], /pilot-lint/);

  const text = readFileSync(join(machine.project, SETTINGS), "utf8");
  assert.match(await pi.lint(), /`theme` is 3.*`maxTokens`.*note\[/s);
  await pi.call();
  assert.match(JSON.stringify(machine.model.messages()), /The user ran \/lint.*`maxTokens`/);
  assert.match(await pi.lint("--fix"), /not complete\n.*--fix: there is no such file/);
  assert.equal(readFileSync(join(machine.project, SETTINGS), "utf8"), text);
});

test("the agent is not blamed for what an edit of the config brings to light", OPTIONS, async (t) => {
  const files = { "a/.pi/settings.json": BROKEN, "b/.pi/settings.json": BROKEN, "b/pilot-lint.toml": "exclude = " };
  const pi = (await createMachine(files)).start(t);
  for (const path of ["a/pilot-lint.toml", "b/pilot-lint.toml"]) {
    assert.deepEqual(await pi.call(write(path, "")), plainResult(path));
  }
});

test("the added text is short, and holds no secret", OPTIONS, async (t) => {
  const pi = (await createMachine()).start(t);
  const secret = `sk-ant-api03-${randomBytes(48).toString("hex")}`;
  const [masked] = await pi.call(write(SETTINGS, JSON.stringify({ defaultThinkingLevel: secret })));
  assert.match(masked, /\[secret\]/);
  assert.ok(!(masked + (await pi.lint())).includes(secret.slice(-16)));

  const keys = Array.from({ length: 40 }, (_, index) => [`\u001b\n${index}${"x".repeat(500)}`, 1]);
  const [flood] = await pi.call(write(SETTINGS, JSON.stringify({ compaction: Object.fromEntries(keys) })));
  assert.match(flood, /\nand \d+ more$/);
  assert.ok(flood.length < 9000 && flood.split("\n").length < 25 && !flood.includes("\u001b"), flood);
});

test("edits that run together, or in a script, are all reported", OPTIONS, async (t) => {
  const pi = (await createMachine()).start(t);
  const results = await pi.call(write("a/.pi/settings.json", BROKEN), write("b/.pi/settings.json", BROKEN));
  assert.match(results[0], /a\/\.pi\/settings.json:1:17/);
  assert.match(results[1], /b\/\.pi\/settings.json:1:17/);

  const [settings, mcp, notes] = [SETTINGS, ".pi/mcp.json", "notes.txt"].map(
    (path) => `tools.write(${JSON.stringify({ path, content: BROKEN })})`,
  );
  const code = `await Promise.all([${settings}, ${mcp}]); await ${notes};`;
  const [script] = await pi.call({ name: "codemode", input: { code } });
  assert.match(script, /your edits caused.*\.pi\/settings.json:1:17/s);
  assert.match(script, /your edits caused.*\.pi\/mcp.json:1:17/s);
  assert.doesNotMatch(script, /before your edit/);
});

test("a change that a shell command makes is checked, however it names the file", OPTIONS, async (t) => {
  const machine = await createMachine({ [SETTINGS]: '{"theme": 3, "quietStartup": true}', "a/.pi/mcp.json": "{}" });
  const pi = machine.start(t);
  assert.deepEqual(await pi.call(bash(`grep -c theme ${SETTINGS}`)), ["1\n"]);

  const [first] = await pi.call(bash("cd .pi && sed -i s/Startup/Startpu/ *.json; exit 3"));
  assert.match(first, /code 3.*your edits caused.*`quietStartpu`.*errors before your edit.*`theme` is 3/s);
  assert.deepEqual(await pi.call(bash(`sed -i s/Startpu/Startup/ ${SETTINGS}; echo done`)), ["done\n"]);

  for (const path of ["a/.pi/mcp.json", '"$PI_CODING_AGENT_DIR"/mcp.json', '.p"i"/mcp.json', "pilot-lint.toml"]) {
    const [result] = await pi.call(bash(`echo '${BROKEN}' > ${path}`));
    assert.match(result, /your edits caused/, path);
  }
});

test("a shell command in a script is reported in the script's result", OPTIONS, async (t) => {
  const pi = (await createMachine()).start(t);
  const { input } = bash(`mkdir .pi; cd .pi; echo '${BROKEN}' > settings.json`);
  const [script] = await pi.call({ name: "codemode", input: { code: `await tools.bash(${JSON.stringify(input)});` } });
  assert.match(script, /your edits caused.*\.pi\/settings.json:1:17/s);
});

test("ordinary shell commands share one check, and get no blame for the user's change", OPTIONS, async (t) => {
  const machine = await createMachine({ [SETTINGS]: '{"extensions": ["../tool.ts"]}', "tool.ts": "" });
  const log = join(machine.home, "runs");
  machine.setProgram(`#!/bin/sh\necho run >> '${log}'; exec '${BINARY}' "$@"`);
  const pi = machine.start(t);
  const commands = ["a", "b", "c"].map((name) => bash(`echo ${name} | tee ${name}.json`));
  assert.deepEqual(await pi.call(...commands), ["a\n", "b\n", "c\n"]);
  // The other run is that of the session's start.
  assert.equal(readFileSync(log, "utf8"), "run\nrun\n");

  rmSync(join(machine.project, "tool.ts"));
  assert.doesNotMatch((await pi.call(bash("cd .pi; echo >> settings.json")))[0], /your edits caused/);
  assert.match(await pi.lint(), /missing-path/);
});

test("pi works on when the program cannot run, and /lint says why", OPTIONS, async (t) => {
  const machine = await createMachine({ [SETTINGS]: BROKEN });
  machine.setProgram(undefined);
  const pi = machine.start(t);
  assert.deepEqual(await pi.call(write(SETTINGS, "{")), plainResult(SETTINGS));
  assert.deepEqual(await pi.call(write(SETTINGS, "[")), plainResult(SETTINGS));
  assert.deepEqual(pi.notices, ["pilot-lint could not run, so edits are not checked. Run /lint to see why."]);
  assert.match(await pi.lint(), /program is missing\. Install @pilot-lint\//);

  const forAnotherSystem = "MZ\0\0\0\0";
  for (const program of ["#!/bin/sh\nkill -KILL $$", "#!/bin/sh\necho null", forAnotherSystem]) {
    machine.setProgram(`#!/bin/sh\nexec '${BINARY}' "$@"`);
    assert.match(await pi.lint(), /invalid-json/);
    assert.match((await pi.call(write(".pi/mcp.json", BROKEN)))[0], /invalid-json/);
    machine.setProgram(program);
    assert.deepEqual(await pi.call(write(SETTINGS, "{")), plainResult(SETTINGS));
    assert.match(await pi.lint(), /^pilot-lint could not run: /);
  }
});

test("a program that hangs holds up neither the start nor a second edit", OPTIONS, async (t) => {
  const machine = await createMachine();
  const log = join(machine.home, "runs");
  // It runs until it is stopped, or until pi ends.
  machine.setProgram(`#!/bin/sh
    echo started >> '${log}'; trap "echo stopped >> '${log}'; exit" TERM
    while kill -0 $PPID; do /bin/sleep 0.1; done`);
  const pi = machine.start(t);
  await pi.call();
  assert.doesNotMatch(existsSync(log) ? readFileSync(log, "utf8") : "", /stopped/);
  for (const path of [SETTINGS, ".pi/mcp.json"]) {
    assert.deepEqual(await pi.call(write(path, BROKEN)), plainResult(path));
  }
  assert.equal(readFileSync(log, "utf8").match(/started/g)?.length, 2);
});

test("a program that hangs does not keep pi from exiting", OPTIONS, async () => {
  const machine = await createMachine();
  const marker = join(machine.home, "waited");
  // It gives up before the extension's own time limit, so only the end of the session can stop it earlier.
  machine.setProgram(`#!/bin/sh
    seconds=0; while [ $((seconds += 1)) -le 25 ]; do /bin/sleep 1 >&- 2>&-; done; : > '${marker}'`);
  assert.equal((await machine.print("--print", "Go on.")).stdout, "Done.\n");
  assert.ok(!existsSync(marker));
});

test("a program that the project brings is never run", OPTIONS, async (t) => {
  const machine = await createMachine();
  const marker = join(machine.home, "ran");
  const packaged = `node_modules/@pilot-lint/${process.platform}-${process.arch}/bin`;
  const directories = [".", "bin", packaged, "../node_modules/.bin"].map((name) => join(machine.project, name));
  for (const directory of directories) machine.setProgram(`#!/bin/sh\n: > '${marker}'`, directory);
  machine.prependToPath("", ".", "bin", ...directories);
  assert.match((await machine.start(t).call(write(SETTINGS, BROKEN)))[0], /invalid-json/);
  assert.ok(!existsSync(marker));
});

test("after `pi install`, print and JSON mode get the findings and keep stdout for pi", OPTIONS, async () => {
  const machine = await createMachine();
  writeFiles(machine.home, { ".pi/agent/settings.json": "{}" });
  await machine.pi("install", PACKAGE);
  machine.model.willCall([write(SETTINGS, BROKEN)]);
  assert.equal((await machine.print("--print", "Go on.")).stdout, "Done.\n");
  assert.match(machine.model.toolResults()[0], /invalid-json/);

  const { stdout, stderr } = await machine.print("--mode", "json", "/lint");
  assert.match(stderr, /error\[invalid-json\]/);
  for (const line of stdout.trim().split("\n")) assert.ok(JSON.parse(line).type);
});
