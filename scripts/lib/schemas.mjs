// Reads the files in schemas/, lists the keys that a JSON Schema names, and writes values at them.
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** @typedef {Record<string, any>} Schema */

/** @param {string} path */
export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** @param {string} name */
export const schemaPath = (name) => join(import.meta.dirname, "../../schemas", name);

/**
 * Every key below `schema`, as a path in which `*` is any key of a map and `[]` any item of a list.
 * @param {Schema} schema
 * @param {Schema} root what `$ref` points into
 * @param {string[]} above
 * @returns {Generator<{path: string[], schema: Schema}>}
 */
export function* keysOf(schema, root = schema, above = []) {
  if (schema.$ref) yield* keysOf(follow(schema, root), root, above);
  for (const form of [schema.anyOf, schema.oneOf, schema.allOf].flat()) {
    if (form) yield* keysOf(form, root, above);
  }
  const mapValues = [schema.additionalProperties, ...Object.values(schema.patternProperties ?? {})];
  const children = Object.entries(schema.properties ?? {}).concat(mapValues.map((value) => ["*", value]));
  for (const [name, child] of [...children, ["[]", schema.items]]) {
    if (typeof child !== "object") continue;
    const path = [...above, name];
    yield { path, schema: follow(child, root) };
    yield* keysOf(child, root, path);
  }
}

/**
 * `schema` with what its `$ref` names filled in. A reference to another file is left as it is.
 * @param {Schema} schema
 * @param {Schema} root
 * @returns {Schema}
 */
function follow({ $ref, ...rest }, root) {
  if (!$ref?.startsWith("#/")) return rest;
  let target = root;
  for (const name of $ref.split("/").slice(1)) target = target[name];
  return { ...target, ...rest };
}

/**
 * A copy of `at` with `value` at a path from `keysOf`, where `[]` is a list's first item. Makes what leads there.
 * @param {any} at
 * @param {string[]} path
 * @param {unknown} value
 * @returns {any}
 */
export function put(at, [name, ...rest], value) {
  if (name === undefined) return value;
  if (name === "[]") return [put(at?.[0], rest, value)];
  const object = typeof at === "object" && !Array.isArray(at) ? at : {};
  return { ...object, [name]: put(object?.[name], rest, value) };
}
