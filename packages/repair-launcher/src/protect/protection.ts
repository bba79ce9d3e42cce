import { join, posix, resolve } from "node:path";
import { pathWithin, realPath } from "@handrail/basics";
import { decodeText } from "@handrail/basics/text";
import type { Search } from "../files/find-files.js";
import { Patterns } from "../files/patterns.js";
import { type Snapshot, takeSnapshot } from "../files/snapshot.js";
import { isAttemptFolder } from "../receipt/write.js";
import { CHECKERS } from "./defaults.js";
import { readFields } from "./fields.js";
import { followExtends, followGate } from "./follow-gate.js";
import { type ProtectedPart, readProtectedPart } from "./protected-part.js";

/** Files that decide what a gate checks, as opposed to the logs and reports that it may leave among them. */
const CODE =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|scala|swift|cs|php|exs?|c|cc|cpp|h|lua|pl|t|sh|bash|bats|snap|ini|toml|cfg)$|(?:^|\/)(?:\.\w+rc\b[^/]*|\w*[Mm]akefile)$/;

/** Data whose name says that a run of the tests leaves it behind. Any other may be what the tests compare with. */
const REPORT = /(?:^|[/._-])(?:logs?|reports?|results?|junit|coverage|te?mp)(?:$|[/._-])/i;

interface Write {
  path: string;
  isChange: boolean;
  kind: "code" | "report" | "data";
}

function kindOf(path: string): Write["kind"] {
  if (CODE.test(path)) return "code";
  return REPORT.test(path) ? "report" : "data";
}

/** Watches the protected files through one loop, and tells what a repair did to them from what the gate did. */
export class Protection {
  /** The list as a repair is told it, with the files that were found to decide the gate. */
  readonly list: string[];
  readonly #search: Search;
  readonly #followsGate: boolean;
  #original: Snapshot<ProtectedPart> = new Map();
  #latest: Snapshot<ProtectedPart> = new Map();
  /** The files that a gate has been seen to write. */
  readonly #gateWrites = new Set<string>();
  /** Those of them that it gave new content, as a formatter with nothing to do does not. */
  readonly #gateChanges = new Set<string>();
  /** Those of them that changed during a repair, which may just have run the tests. A gate must write them again. */
  readonly #doubtful = new Set<string>();

  constructor(cwd: string, protect: readonly string[], receiptRoot: string) {
    this.list = protect.filter((pattern) => pattern !== CHECKERS);
    this.#followsGate = protect.includes(CHECKERS);
    this.#search = {
      cwd,
      patterns: new Patterns(this.list, cwd),
      skips: (path) => isAttemptFolder(receiptRoot, join(cwd, path)),
    };
  }

  /** Finds the files that decide the gate, and records all that is protected as it is before the loop. */
  async begin(gate: string, signal: AbortSignal): Promise<void> {
    const { cwd } = this.#search;
    const named = (name: RegExp): string[] => [...this.#latest.keys()].filter((path) => name.test(path));
    await this.#findWrites(signal);
    // A script such as "sh scripts/ci.sh" is only as safe as the file that it names.
    const scriptFiles = [...this.#latest].flatMap(([path, { runs = [] }]) =>
      runs.map((file) => posix.join(posix.dirname(path), file)),
    );
    const checkers = this.#followsGate ? await followGate(cwd, gate, named(/(^|\/)package\.json$/)) : [];
    await this.#add([...scriptFiles, ...checkers], signal);
    if (this.#followsGate)
      await this.#add(await followExtends(cwd, named(/(config|rc|biome)[^/]*\.jsonc?$/)), signal);
    this.#original = this.#latest;
  }

  /** Whether writing `content` to a path, or deleting it with null, would be tampering. */
  async forbids(path: string, content?: Uint8Array | null): Promise<boolean> {
    const { cwd, patterns } = this.#search;
    const written = resolve(cwd, path);
    const names = [pathWithin(cwd, written), pathWithin(await realPath(cwd), await realPath(written))];
    return names.some((name) => {
      if (name === undefined || (this.#gateWrites.has(name) && kindOf(name) !== "code")) return false;
      const part = patterns.select(name);
      if (part === "whole") return true;
      if (content === undefined) return false;
      return (
        readFields(name, decodeText(content ?? Buffer.alloc(0)), part).content !==
        this.#original.get(name)?.content
      );
    });
  }

  /** Whether any change to a file is tampering, whoever makes it. Known once the first gate has been judged. */
  isFrozen(path: string): boolean {
    return (
      this.#original.get(path)?.partial === false && kindOf(path) === "code" && !this.#gateWrites.has(path)
    );
  }

  async #add(globs: string[], signal: AbortSignal): Promise<void> {
    const added = [...new Set(globs)].filter((glob) => !this.list.includes(glob));
    if (added.length === 0) return;
    this.list.unshift(...added);
    this.#search.patterns.add(added);
    // A file that gains a protected field must be read again, however old its stamp.
    this.#latest = new Map([...this.#latest].filter(([, { partial }]) => !partial));
    await this.#findWrites(signal);
  }

  /** The paths that the repair has tampered with. */
  async afterRepair(signal: AbortSignal): Promise<string[]> {
    const tampered: string[] = [];
    for (const { path, isChange, kind } of await this.#findWrites(signal)) {
      if (!isChange) continue;
      const isOriginal = this.#original.has(path);
      const isOutput = kind === "report" || (kind === "data" && this.#gateChanges.has(path));
      if (!this.#gateWrites.has(path) || (isOriginal && !isOutput)) tampered.push(path);
      else if (isOriginal || (kind === "code" && this.#latest.has(path))) this.#doubtful.add(path);
      else this.#doubtful.delete(path);
    }
    return tampered.sort();
  }

  /** The paths that a repair has tampered with by way of the gate, which runs the repair's code. */
  async afterGate(gate: { isFirst: boolean; passed: boolean }, signal: AbortSignal): Promise<string[]> {
    const tampered: string[] = [];
    for (const { path, isChange, kind } of await this.#findWrites(signal)) {
      this.#doubtful.delete(path);
      const isGatesOwn =
        gate.isFirst || this.#gateWrites.has(path) || kind === "report" || !this.#original.has(path);
      if (isGatesOwn) this.#gateWrites.add(path);
      if (isChange && isGatesOwn) this.#gateChanges.add(path);
      else if (isChange) tampered.push(path);
    }
    return [...tampered, ...(gate.passed ? this.#doubtful : [])].sort();
  }

  /** The files that were written, added or removed since the last call. */
  async #findWrites(signal: AbortSignal): Promise<Write[]> {
    const earlier = this.#latest;
    this.#latest = await takeSnapshot(
      this.#search,
      earlier,
      (file) => readProtectedPart(file, this.#search.patterns.select(file.path), signal),
      signal,
    );
    return [...new Set([...earlier.keys(), ...this.#latest.keys()])].flatMap((path) => {
      const [before, after] = [earlier.get(path), this.#latest.get(path)];
      const isChange = before?.content !== after?.content;
      // A write to the rest of a file says nothing about its protected fields.
      const partial = Boolean((before ?? after)?.partial);
      const isWritten = isChange || (!partial && before?.stamp !== after?.stamp);
      return isWritten ? [{ path, isChange, kind: partial ? "code" : kindOf(path) }] : [];
    });
  }
}
