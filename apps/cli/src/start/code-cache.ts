import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

// Compiling takes longer than all the rest of a hook call, and Node 20 has no compile cache of its own.
// This is a `require` that starts from bytecode, so like `require` it reads synchronously.

/** The build ends a bundle with this many characters of its hash. V8 itself compares only the length. */
export const STAMP_LENGTH = 16;

type Require = (name: string) => unknown;

/** What a bundle's text evaluates to. The build wraps it, as wrapping it here would copy all of it once more. */
type Bundle = (module: { exports: object }, require: Require) => void;

/**
 * Where the build keeps V8's bytecode for a bundle. Bytecode suits only the Node that made it. V8 checks its own
 * version and flags, but not that it is the same build, so the binary's size tells two builds of one version apart.
 */
export function codeCachePath(path: string, source: string): string {
  const node = [process.version, process.platform, process.arch, statSync(process.execPath).size];
  return [path, source.slice(-STAMP_LENGTH), ...node].join("-");
}

/** Compiles a bundle. */
export function compile(path: string, source: string, cachedData?: Buffer): Script {
  return new Script(source, { filename: path, cachedData });
}

/** Runs the bundle `dist/<name>.bundle`, and returns its exports. */
export function runBundle(name: string, load: Require): object {
  const path = join(__dirname, `${name}.bundle`);
  const source = readFileSync(path, "utf8");
  const bundle = compile(path, source, readBytecode(path, source)).runInThisContext() as Bundle;
  const module = { exports: {} };
  bundle(module, load);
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
