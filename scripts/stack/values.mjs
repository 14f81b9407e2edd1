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

export const FUNCTIONS = [
  ...RESOLVERS.map(([, name]) => name),
  "evaluateAntColonyBudgetPolicy",
  "resolveContextThresholds",
  "deriveContextWatchThresholds",
];

/** pi-stack compares these in any letter case, and `show` keeps the case that is written. */
const FOLDED = /(Triggers?|gatedModelRefs|recoveryCommands|forceNowPrefix)$/;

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
 * A few values are changed once more where pi-stack uses them.
 * @param {Functions} stack
 * @param {string} dotted
 * @param {Record<string, any>} block what the resolver returned
 */
function asUsed(stack, dotted, block) {
  if (dotted === "contextWatchdog") {
    const { warningPct, errorPct } = stack.resolveContextThresholds(null, "");
    return { ...block, ...stack.deriveContextWatchThresholds(warningPct, errorPct, block) };
  }
  /** @type {(names: string[], change: (value: any) => unknown) => object} */
  const changed = (names, change) => ({ ...block, ...Object.fromEntries(names.map((it) => [it, change(block[it])])) });
  if (dotted === "colonyPilot.budgetPolicy") {
    return changed(["defaultMaxCostUsd", "minMaxCostUsd", "hardCapUsd"], (defaultMaxCostUsd) => {
      return stack.evaluateAntColonyBudgetPolicy({}, { autoInjectMaxCost: true, defaultMaxCostUsd })
        .effectiveMaxCostUsd;
    });
  }
  if (dotted === "colonyPilot.preflight") {
    return changed(["requiredExecutables"], (names) => names.map((/** @type {string} */ name) => name.trim()));
  }
  // A share of a negative total is a limit that no usage reaches.
  if (dotted === "quotaVisibility") return changed(Object.keys(block), (total) => (total < 0 ? null : total));
  return block;
}

/**
 * pi-stack only asks whether a list holds something, so order and repeats make no difference.
 * @param {string} pointer
 * @param {unknown} inForce
 * @returns {unknown}
 */
function comparable(pointer, inForce) {
  if (Array.isArray(inForce)) return [...new Set(inForce.map((item) => comparable(pointer, item)))].sort();
  return typeof inForce === "string" && FOLDED.test(pointer) ? inForce.toLowerCase() : inForce;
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
  for (const [pointer, inForce] of leaves(asUsed(functions, dotted, resolved), `/${path.join("/")}`)) {
    // A default that comes from another package is only a stub here.
    if (!shown.has(pointer) || typeof inForce === "function") continue;
    expected[pointer] = comparable(pointer, inForce);
    actual[pointer] = comparable(pointer, shown.get(pointer));
  }
  const faults = Object.keys(expected).length > 0 ? [] : [`no key of ${dotted} was compared`];
  return { question, expected, actual, faults, seen: [dotted.replace(/.*\./, "")] };
}
