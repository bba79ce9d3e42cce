import { blockingCallbacks, blockingPromises } from "./blocking-fs.js";
import { runBundle } from "./code-cache.js";

/** Hosts and editors call these around every tool and save, so each has a bundle of its own, without commander. */
export const QUICK_COMMANDS: readonly string[] = ["hook", "check", "saved"];

/** The packages with a bundle of their own, since most calls need only some of them. */
export const PARTS: readonly string[] = ["checkout-guard", "commit-guard", "durable-file", "git-runner"];

/** Each brings Node's streams with it, and many calls use neither. */
const SLOW_TO_LOAD = ["node:child_process", "node:crypto"];

const modules = new Map<string, object>();

/** The `require` of the bundles. */
export function requireInBundle(name: string): object {
  const module = modules.get(name) ?? load(name);
  modules.set(name, module);
  return module;
}

function load(name: string): object {
  const part = PARTS.find((each) => name === `@handrail/${each}`);
  if (part) return onFirstUse(() => runBundle(part, requireInBundle));
  const real = (): object => require(name);
  // What a stand-in lacks comes from the real module.
  if (name === "node:fs") return Object.setPrototypeOf(blockingCallbacks(), real());
  if (name === "node:fs/promises") return Object.setPrototypeOf(blockingPromises(), onFirstUse(real));
  return SLOW_TO_LOAD.includes(name) ? onFirstUse(real) : real();
}

/** Stands for a module, and loads it when one of its exports is read. */
function onFirstUse(loadModule: () => object): object {
  let module: object | undefined;
  const loaded = (): object => (module ??= loadModule());
  return new Proxy(
    {},
    {
      get: (_, key) => Reflect.get(loaded(), key),
      // esbuild's `import()` copies the exports.
      ownKeys: () => Object.keys(loaded()),
      getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
    },
  );
}
