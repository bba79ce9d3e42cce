import { readFile } from "node:fs";
import { promisify } from "node:util";
import { Script } from "node:vm";

// Compiling a bundle takes longer than all the rest of a hook call, and Node 20 has no compile cache of its own.

/** Each brings Node's streams with it, and many calls use neither. */
const SLOW_TO_LOAD = new Set(["node:child_process", "node:crypto"]);

const read = promisify(readFile);

/** The build ends a bundle with this many characters of its hash. V8 itself compares only the length. */
export const STAMP_LENGTH = 16;

/** Where the build keeps V8's bytecode for a bundle. Bytecode suits only the Node that made it. */
export function codeCachePath(bundle: string, source: string): string {
  return [bundle, source.slice(-STAMP_LENGTH), process.version, process.platform, process.arch].join("-");
}

/** Compiles a CommonJS bundle that needs only Node's own modules. */
export function compile(bundle: string, source: string, cachedData?: Buffer): Script {
  return new Script(`(function (require) {${source}\n})`, { filename: bundle, cachedData });
}

/** Runs such a bundle, from its bytecode if that was built for this Node. */
export async function runWithCodeCache(bundle: string): Promise<void> {
  const source = await read(bundle, "utf8");
  // Without the bytecode the bundle is only slower to start.
  const bytecode = await read(codeCachePath(bundle, source)).catch(() => undefined);
  const script = compile(bundle, source, bytecode);
  (script.runInThisContext() as (load: (name: string) => unknown) => void)(loadWhenUsed);
}

function loadWhenUsed(name: string): unknown {
  if (!SLOW_TO_LOAD.has(name)) return require(name);
  return new Proxy({}, { get: (_, key) => Reflect.get(require(name), key) });
}
