import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

// Compiling takes longer than all the rest of a hook call, and Node 20 has no compile cache of its own.
// This is a `require` that starts from bytecode, so like `require` it reads synchronously.

/** The packages with a bundle of their own, since most calls need only some of them. */
export const PARTS: readonly string[] = ["checkout-guard", "commit-guard", "durable-file", "git-runner"];

/** The build ends a bundle with this many characters of its hash. V8 itself compares only the length. */
export const STAMP_LENGTH = 16;

/** Each brings Node's streams with it, and many calls use neither. */
const SLOW_TO_LOAD = new Set(["node:child_process", "node:crypto"]);

type Bundle = (module: { exports: unknown }, load: (name: string) => unknown) => void;

const loaded = new Map<string, unknown>();

/**
 * Where the build keeps V8's bytecode for a bundle. Bytecode suits only the Node that made it. V8 checks its own
 * version and flags, but not that it is the same build, so the binary's size tells two builds of one version apart.
 */
export function codeCachePath(path: string, source: string): string {
  const node = [process.version, process.platform, process.arch, statSync(process.execPath).size];
  return [path, source.slice(-STAMP_LENGTH), ...node].join("-");
}

/** Compiles a CommonJS bundle. */
export function compile(path: string, source: string, cachedData?: Buffer): Script {
  return new Script(`(function (module, require) {${source}\n})`, { filename: path, cachedData });
}

/** Runs the bundle `dist/<name>.cjs` once, and returns its exports. */
export function loadBundle(name: string): unknown {
  if (loaded.has(name)) return loaded.get(name);
  const path = join(__dirname, `${name}.cjs`);
  const source = readFileSync(path, "utf8");
  const bundle = compile(path, source, readBytecode(path, source)).runInThisContext() as Bundle;
  const module = { exports: {} };
  bundle(module, load);
  loaded.set(name, module.exports);
  return module.exports;
}

function readBytecode(path: string, source: string): Buffer | undefined {
  try {
    return readFileSync(codeCachePath(path, source));
  } catch {
    // Without the bytecode the bundle is only slower to start.
    return undefined;
  }
}

function load(name: string): unknown {
  const part = PARTS.find((each) => name === `@handrail/${each}`);
  if (part) return onFirstUse(() => loadBundle(part) as object);
  return SLOW_TO_LOAD.has(name) ? onFirstUse(() => require(name)) : require(name);
}

/** Stands for a module, and loads it when one of its exports is read. */
function onFirstUse(loadModule: () => object): object {
  return new Proxy(
    {},
    {
      get: (_, key) => Reflect.get(loadModule(), key),
      // esbuild's `import()` copies the exports.
      ownKeys: () => Object.keys(loadModule()),
      getOwnPropertyDescriptor: () => ({ enumerable: true, configurable: true }),
    },
  );
}
