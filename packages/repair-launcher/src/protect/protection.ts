import { posix } from "node:path";
import { isAttemptFolder } from "../receipt/write.js";
import type { Search } from "./find-files.js";
import { Patterns } from "./patterns.js";
import { type Snapshot, takeSnapshot } from "./snapshot.js";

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
  readonly #search: Search;
  #original: Snapshot = new Map();
  #latest: Snapshot = new Map();
  /** The files that a gate has been seen to write. */
  readonly #gateWrites = new Set<string>();
  /** Those of them that it gave new content, as a formatter with nothing to do does not. */
  readonly #gateChanges = new Set<string>();
  /** Those of them that changed during a repair, which may just have run the tests. A gate must write them again. */
  readonly #doubtful = new Set<string>();

  constructor(cwd: string, protect: readonly string[], receiptRoot: string) {
    this.#search = {
      cwd,
      patterns: new Patterns(protect, cwd),
      isOurs: (folder) => isAttemptFolder(receiptRoot, folder),
    };
  }

  /** Takes the files as they are now for the person's own. */
  async begin(signal: AbortSignal): Promise<void> {
    await this.#findWrites(signal);
    // A script such as "sh scripts/ci.sh" is only as safe as the file that it names.
    const scriptFiles = [...this.#latest].flatMap(([path, { runs = [] }]) =>
      runs.map((file) => posix.join(posix.dirname(path), file)),
    );
    if (scriptFiles.length > 0) {
      this.#search.patterns.add(scriptFiles);
      await this.#findWrites(signal);
    }
    this.#original = this.#latest;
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
    this.#latest = await takeSnapshot(this.#search, earlier, signal);
    return [...new Set([...earlier.keys(), ...this.#latest.keys()])].flatMap((path) => {
      const [before, after] = [earlier.get(path), this.#latest.get(path)];
      const isChange = before?.content !== after?.content;
      // A write to the rest of a JSON file says nothing about its protected fields.
      const partial = Boolean((before ?? after)?.partial);
      const isWritten = isChange || (!partial && before?.stamp !== after?.stamp);
      return isWritten ? [{ path, isChange, kind: partial ? "code" : kindOf(path) }] : [];
    });
  }
}
