// Compares the values in force that `show --all` lists with those that pi-stack resolves.
import { put } from "../lib/schemas.mjs";
import { schemaAt, value } from "./generate.mjs";

/** @typedef {import("./bundle.mjs").Stack["functions"]} Functions */

/**
 * Each block of `piStack` with its resolver, and what that takes: the block, all the settings, or the project's path.
 * @type {[string, string, "block" | "settings" | "path"][]}
 */
const RESOLVERS = [
  ["colonyPilot.preflight", "resolveColonyPilotPreflightConfig", "block"],
  ["colonyPilot.modelPolicy", "resolveColonyPilotModelPolicy", "block"],
  ["colonyPilot.budgetPolicy", "resolveColonyPilotBudgetPolicy", "block"],
  ["colonyPilot.projectTaskSync", "resolveColonyPilotProjectTaskSync", "block"],
  ["colonyPilot.deliveryPolicy", "resolveColonyPilotDeliveryPolicy", "block"],
  ["colonyPilot.outputPolicy", "resolveColonyPilotOutputPolicy", "block"],
  ["colonyPilot.candidateRetention", "resolveColonyPilotCandidateRetentionConfig", "block"],
  ["guardrailsCore.surfaces", "resolveGuardrailsCoreSurfacesConfig", "path"],
  ["guardrailsCore.portConflict", "resolveGuardrailsPortConflictConfig", "path"],
  ["guardrailsCore.providerBudgetGovernor", "resolveProviderBudgetGovernorConfig", "path"],
  ["guardrailsCore.operatorCadence", "resolveOperatorCadenceConfig", "path"],
  ["guardrailsCore.longRunIntentQueue", "resolveLongRunIntentQueueConfig", "path"],
  ["guardrailsCore.longRunIntentQueue.providerTransientRetry", "resolveLongRunProviderTransientRetryConfig", "path"],
  ["guardrailsCore.lineBudget", "resolveLineBudgetScanConfig", "path"],
  ["guardrailsCore.bloatSmell", "resolveBloatSmellConfig", "path"],
  ["contextWatchdog", "normalizeContextWatchdogConfig", "block"],
  ["machineMaintenance", "resolveMachineMaintenanceThresholds", "settings"],
  ["quotaVisibility", "parseQuotaVisibilityBudgetSettings", "path"],
  ["schedulerGovernance", "resolveSchedulerGovernanceConfig", "path"],
];

export const FUNCTIONS = [...RESOLVERS.map(([, name]) => name), "evaluateAntColonyBudgetPolicy"];

/**
 * @param {any} at
 * @param {string} pointer
 * @returns {Generator<[string, unknown]>}
 */
function* leaves(at, pointer) {
  if (typeof at !== "object" || at === null || Array.isArray(at)) yield [pointer, at ?? null];
  else for (const [name, member] of Object.entries(at)) yield* leaves(member, `${pointer}/${name}`);
}

/**
 * The budget stage rounds an amount once more before it uses it.
 * @param {Functions} stack
 * @param {unknown} amount
 */
function amountAtLaunch(stack, amount) {
  const policy = { autoInjectMaxCost: true, defaultMaxCostUsd: amount ?? undefined };
  return stack.evaluateAntColonyBudgetPolicy({}, policy).effectiveMaxCostUsd ?? null;
}

/** @type {import("./ask.mjs").Comparison} */
export function compare({ functions }, random, project) {
  const [dotted, resolver, takes] = random.pick(RESOLVERS.filter(([, name]) => functions[name]));
  const path = ["piStack", ...dotted.split(".")];
  const block = value(random, schemaAt(dotted));
  const question = { settings: put({}, path, block), args: ["show", "--all"] };
  /** @type {{pointer: string, value: unknown}[]} */
  const listed = project.ask(question).settings;
  const shown = new Map(listed.map((key) => [key.pointer, key.value]));

  const resolved = functions[resolver]({ block, settings: question.settings, path: project.directory }[takes]);
  /** @type {Record<string, unknown>[]} */
  const [expected, actual] = [{}, {}];
  for (const [pointer, inForce] of leaves(resolved, `/${path.join("/")}`)) {
    if (!shown.has(pointer)) continue;
    expected[pointer] = /budgetPolicy\/\w+Usd$/.test(pointer) ? amountAtLaunch(functions, inForce) : inForce;
    actual[pointer] = shown.get(pointer);
  }
  const faults = Object.keys(expected).length > 0 ? [] : [`no key of ${dotted} was compared`];
  return { question, expected, actual, faults, seen: [dotted.replace(/.*\./, "")] };
}
