// Generates a project and a home with extensions, skills, prompts and packages, and settings that choose among them.

/** @typedef {import("../lib/random.mjs").Random} Random */
/**
 * Paths start at a directory that holds `project` and `home`, for which `TOP` stands in the settings.
 * @typedef {{files: Record<string, string>, links: Record<string, string>, trusted: boolean}} ResourceSetup
 */

export const KINDS = ["extensions", "skills", "prompts"];

/** @type {Record<string, string[]>} */
const FILES = {
  extensions: `a.ts b.js ab.ts a.test.ts c.mjs .hidden.ts types.d.ts one/index.ts one/util.ts two/index.js two/index.ts
    two/deep/index.ts kit/src/main.mjs kit/index.ts node_modules/index.js`.split(/\s+/),
  skills:
    `a/SKILL.md b/SKILL.md a/inner/SKILL.md group/a/SKILL.md group/ab/SKILL.md group/loose.md low/skill.md loose.md
    README.md .hidden/SKILL.md`.split(/\s+/),
  prompts: "a.md b.md ab.md group/a.md group/c.md notes.txt .hidden.md".split(" "),
};
/** @type {Record<string, string>} */
const RARE_FILES = { extensions: "index.js", skills: "SKILL.md", prompts: "index.md" };
const IGNORE_LINES = ["a*", "/b*", "*.md", "!a.md", "group/", "ONE", "SKILL.md", "# note", "**/ab", "*.test.ts"];
const GLOBS =
  `* ** *.ts a* ?.* **/a* KIND/* KIND/** **/KIND/*/* KIND/{a,b}* {a,b}.{ts,md} @(a|b)* @(a|ab) KIND/!(a*) *.+(test|d).ts
  a?(b).* *(a|b).md !a* KIND/!(*.@(test|d)).ts [ab].* [!a]* **/group/** **/.pi/** ../** ./KIND/* KIND/*/../a* builtin:*
  builtin:@(mcp|codemode) ~/** ~/.agents/skills/* TOP/project/** +(a|b)*([a-z.]) KIND//a*`.split(/\s+/);
const MANIFEST_ENTRIES =
  `KIND ./KIND KIND/* ./KIND/*.* KIND/** KIND/*/ **/a* KIND/**/SKILL.md KIND/{a,b}* KIND/one KIND/a missing
  !a* !**/group/** -KIND/a.ts +KIND/a.md`.split(/\s+/);

const PROJECT = "project/.pi";
const USER = "home/.pi/agent";
/** Each package's directory, and the ways in which the settings of a project and of a user can name it. */
const PACKAGES = [
  { dir: "project/kit", project: ["../kit", "../kit/", "TOP/project/kit"], user: ["../../../project/kit"] },
  { dir: "home/src/kit", project: ["~/src/kit"], user: ["../../src/kit", "~/src/kit"] },
  {
    dir: `${PROJECT}/npm/node_modules/pi-kit`,
    project: ["npm:pi-kit", "npm:pi-kit@1.0.0", "npm:pi-kit@2.0.0"],
    user: [],
  },
  { dir: `${USER}/npm/node_modules/pi-kit`, project: ["npm:pi-kit"], user: ["npm:pi-kit", "npm:pi-kit@^1"] },
  { dir: `${USER}/git/example.com/a/kit`, project: ["https://example.com/a/kit"], user: ["git:example.com/a/kit@v1"] },
  {
    dir: `${PROJECT}/extensions/kit`,
    project: ["extensions/kit", "./extensions/one", "extensions/a.ts", "."],
    user: ["gone"],
  },
];

/**
 * @template T
 * @param {number} count
 * @param {() => T} make
 */
const times = (count, make) => Array.from({ length: count }, make);

class Generator {
  /** @type {Record<string, string>} */
  files = {};
  /** @type {Record<string, string>} */
  links = {};

  /** @param {Random} random */
  constructor(random) {
    this.random = random;
  }

  /**
   * Fills a directory with resources of one kind.
   * @param {string} dir
   * @param {string} kind
   */
  fill(dir, kind) {
    const { random } = this;
    const names = random.sample(FILES[kind], random.below(9));
    if (random.oneIn(12)) names.push(RARE_FILES[kind]);
    for (const name of names)
      this.files[`${dir}/${name}`] = kind === "extensions" ? "export default () => {};\n" : this.markdown();
    if (kind === "extensions" && random.oneIn(3)) {
      const extensions = random.sample(
        ["src/main.mjs", "./index.ts", "missing.ts", "../one", "../a.ts"],
        random.below(3),
      );
      this.files[`${dir}/kit/package.json`] = JSON.stringify({ pi: { extensions } });
    }
    if (random.oneIn(6)) {
      const file = random.pick([".gitignore", ".ignore", "group/.fdignore"]);
      this.files[`${dir}/${file}`] = random.sample(IGNORE_LINES, 2).join("\n");
    }
    if (names.length > 0 && random.oneIn(6)) {
      const target = random.pick([...names, "gone"]).split("/")[0];
      this.links[`${dir}/link${target.match(/\.\w+$/)?.[0] ?? ""}`] = target;
    }
  }

  markdown() {
    const name = this.random.pick(["", "", "name: a\n", 'name: "shared" # why\n']);
    const description = this.random.pick([
      "description: Text.\n",
      "description: >-\n  Text.\n",
      "description:\n  Text.\n",
      "description:\n",
    ]);
    return this.random.oneIn(8) ? "Text.\n" : `---\n${name}${description}---\nText.\n`;
  }

  /** @param {string} kind */
  pattern(kind) {
    const { random } = this;
    if (random.oneIn(2)) return random.pick(["!", "!", "!", ""]) + random.pick(GLOBS).replaceAll("KIND", kind);
    if (kind === "extensions" && random.oneIn(5)) return `${random.pick(["!", "+", "-"])}builtin:mcp`;
    const file = random.pick(FILES[kind]);
    const dir = random.pick([
      kind,
      kind,
      kind,
      `./${kind}`,
      `../more/${kind}`,
      `~/.agents/${kind}`,
      `TOP/${PROJECT}/${kind}`,
    ]);
    const path = random.pick([`${dir}/${file}`, `${dir}/${file.replace("/SKILL.md", "")}`, file.split("/")[0]]);
    return random.pick(["!", "+", "-", "-", ""]) + path;
  }

  /** @param {string} kind */
  list(kind) {
    const dirs = [kind, `../more/${kind}`, `~/.agents/${kind}`, `~/.pi/agent/${kind}`, ` TOP/project/kit/${kind} `];
    const paths = this.random.sample(dirs, this.random.below(3));
    const entries = [...paths, ...times(this.random.below(4), () => this.pattern(kind))];
    return this.random.sample(entries, entries.length);
  }

  /** @param {string} dir */
  fillPackage(dir) {
    const { random } = this;
    /** @type {Record<string, unknown[]>} */
    const pi = {};
    for (const kind of KINDS) {
      if (random.oneIn(2)) this.fill(`${dir}/${kind}`, kind);
      if (random.oneIn(4))
        pi[kind] = random.sample(MANIFEST_ENTRIES, random.below(4)).map((entry) => entry.replaceAll("KIND", kind));
      if (random.oneIn(40)) pi[kind] = [kind, 1];
    }
    this.files[`${dir}/package.json`] = JSON.stringify({ name: "pi-kit", version: "1.0.0", pi });
  }

  /** @param {"project" | "user"} layer */
  packageEntry(layer) {
    const { random } = this;
    const source = random.pick(PACKAGES.flatMap((known) => known[layer]));
    if (random.oneIn(2)) return source;
    const filters = random
      .sample(KINDS, random.below(4))
      .map((kind) => [kind, times(random.below(4), () => this.pattern(kind))]);
    return { source, ...Object.fromEntries(filters), ...(random.oneIn(3) && { autoload: false }) };
  }

  /** @param {"project" | "user"} layer */
  settings(layer) {
    const lists = this.random.sample(KINDS, this.random.below(4)).map((kind) => [kind, this.list(kind)]);
    const packages = times(this.random.below(4), () => this.packageEntry(layer));
    return JSON.stringify({ ...Object.fromEntries(lists), packages }, null, 1);
  }
}

/**
 * @param {Random} random
 * @returns {ResourceSetup}
 */
export function resourceSetup(random) {
  const generator = new Generator(random);
  const { files, links } = generator;
  for (const kind of KINDS) {
    for (const base of [PROJECT, USER, "project/more", "home/.pi/more"]) {
      if (!random.oneIn(3)) generator.fill(`${base}/${kind}`, kind);
    }
  }
  for (const base of ["project/", "home/", ""]) {
    if (random.oneIn(2)) generator.fill(`${base}.agents/skills`, "skills");
  }
  for (const { dir } of random.sample(PACKAGES, 4)) generator.fillPackage(dir);
  if (random.oneIn(2)) files["project/.git/HEAD"] = "ref: refs/heads/main\n";
  const trusted = !random.oneIn(6);
  files[`${PROJECT}/settings.json`] = generator.settings("project");
  files[`${USER}/settings.json`] = generator.settings("user");
  files[`${USER}/trust.json`] = JSON.stringify({ "TOP/project": trusted });
  return { files, links, trusted };
}
