// Loads single functions from a checkout of pi-stack. No extension is started, and the checkout is only read.
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { join } from "node:path";
import { readJson } from "../lib/schemas.mjs";

/** @typedef {{version: string, functions: Record<string, (...parameters: any[]) => any>}} Stack */

/** Stands in for every package that pi-stack imports. The functions that we call use none of them. */
const STUB = `
  const anything = new Proxy(function () {}, { get: () => anything, apply: () => anything });
  module.exports = Object.create(anything);
`;

/**
 * The functions move between files from one release to the next, so each is found by its name.
 * @param {string} directory
 * @param {string[]} names each is `name`, or `file.ts:name` if several files have such a function
 * @returns {Map<string, string>} the file of each function that this release has
 */
function locate(directory, names) {
  const files = readdirSync(directory).filter((file) => file.endsWith(".ts"));
  const texts = new Map(files.map((file) => [file, readFileSync(join(directory, file), "utf8")]));
  const found = new Map();
  for (const wanted of names) {
    const [name, only] = wanted.split(":").reverse();
    const definition = new RegExp(`^(export )?function ${name}[(<]`, "m");
    const file = (only ? [only] : files).find((file) => definition.test(texts.get(file) ?? ""));
    if (file) found.set(name, join(directory, file));
  }
  return found;
}

/**
 * @param {object} options
 * @param {string} options.checkout the root of aretw0/agents-lab
 * @param {string} options.modules the node_modules directory that holds esbuild
 * @param {string} options.scratch
 * @param {string[]} options.names
 * @returns {Promise<Stack>}
 */
export async function loadStack({ checkout, modules, scratch, names }) {
  const root = realpathSync(join(checkout, "packages/pi-stack"));
  const files = locate(join(root, "extensions"), names);
  /** @param {any} build */
  function setup(build) {
    build.onResolve({ filter: /^[^./]/ }, (/** @type {{path: string}} */ { path }) =>
      isBuiltin(path) ? undefined : { path, namespace: "stub" },
    );
    build.onLoad({ filter: /./, namespace: "stub" }, () => ({ contents: STUB }));
    // Some of the functions are private, so each is exported under a second name.
    build.onLoad({ filter: /\.ts$/ }, (/** @type {{path: string}} */ { path }) => {
      const exports = [...files].filter(([, file]) => file === path).map(([name]) => `${name} as asked_${name}`);
      return { contents: `${readFileSync(path, "utf8")}\nexport { ${exports.join(", ")} };`, loader: "ts" };
    });
  }
  const lines = [...files].map(([name, file]) => `export { asked_${name} as ${name} } from ${JSON.stringify(file)};`);
  const outfile = join(scratch, "pi-stack.cjs");
  const require = createRequire(join(modules, "esbuild"));
  await require("esbuild").build({
    stdin: { contents: lines.join("\n"), resolveDir: root },
    bundle: true,
    platform: "node",
    logLevel: "error",
    outfile,
    plugins: [{ name: "pi-stack", setup }],
  });
  const version = readJson(join(root, "package.json")).version.split(".").slice(0, 2).join(".");
  return { version, functions: require(outfile) };
}
