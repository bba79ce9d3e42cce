import type { GitObject, TreeChange } from "@handrail/git-runner";
import { groupBy } from "../../checkout/files.js";
import type { Began, Entry, Fact, Seen, Sighting } from "../entry.js";
import { contentKey, UNSEEN, type Version } from "../version.js";
import type { AgentRecord, Change, Edit, OpenStep } from "./released.js";

/** By commit: what it holds at the paths that matter. */
export type Trees = Map<string, Map<string, TreeChange>>;

/** Steps that nest recorded one change twice, within about this time. */
const SAME_MOMENT_MS = 2000;

function objectOf(version: Version | undefined): GitObject | null {
  return version?.kind === "blob" ? { mode: version.mode, id: version.id } : null;
}

/** Writes the entries for one stored thing after another. */
export class Writer {
  readonly entries: Entry[] = [];
  readonly #turns = new Map<string, number>();
  readonly #files = new Map<string, Sighting>();
  readonly #written = new Set<Edit>();
  #count = 0;

  constructor(private readonly trees: Trees) {}

  personsFile({ path, version, base }: Omit<AgentRecord["bystanders"][number], "at">, at: number): void {
    const known = this.#files.get(path);
    this.#see(at, [
      [
        path,
        known ? { ...known, disk: version } : { disk: version, head: objectOf(base), index: objectOf(base) },
      ],
    ]);
  }

  step(record: AgentRecord, all: Edit[], records: AgentRecord[], open: OpenStep[]): void {
    const edits = all.filter((edit) => !this.#written.has(edit));
    const [first] = edits;
    if (!first) return;
    const { at, heads, owner, unit, awaits, reversal, uncertain } = first;
    const sight = (edit: Edit, side: 0 | 1): [string, Sighting] => {
      const head = this.#inCommit(edit.heads[side], edit.path);
      const index = side === 0 && edit.unstaged ? objectOf(edit.unstaged.version) : head;
      const stashed = edit.parked?.map(({ base, version, doubtful }) => ({
        stash: "",
        base: objectOf(base),
        object: objectOf(version),
        ...(doubtful
          ? { applied: "maybe" as const }
          : version.kind === "absent" || contentKey(base) === contentKey(version)
            ? { applied: "yes" as const }
            : {}),
      }));
      const isIgnored = edit.ignored || (side === 0 && edit.exposed) || undefined;
      return [
        edit.path,
        {
          disk: side ? edit.after : edit.before,
          head,
          index,
          isIgnored,
          stashed: side ? stashed : undefined,
        },
      ];
    };
    this.#see(
      at,
      edits.map((edit) => sight(edit, 0)),
      { head: heads[0] },
    );
    const after = edits.map((edit) => sight(edit, 1));
    if (reversal) {
      this.#revert(at, [0], record.id, after);
    } else {
      const targets = edits.filter(({ ignored }) => !ignored).map(({ path }) => path);
      const isSame = (edit: Edit): boolean =>
        edits.some(
          (own) =>
            own.path === edit.path &&
            contentKey(own.after) === contentKey(edit.after) &&
            contentKey(own.before) === contentKey(edit.before),
        );
      const twins = records.flatMap((other) => {
        const found =
          other === record
            ? []
            : other.edits.filter(
                (edit) =>
                  Math.abs(edit.at - at) < SAME_MOMENT_MS &&
                  !this.#written.has(edit) &&
                  edit.owner === owner &&
                  isSame(edit),
              );
        for (const edit of found) this.#written.add(edit);
        return found[0] ? { record: other, unit: found[0].unit, paths: found.map(({ path }) => path) } : [];
      });
      const waiting = open.find(({ uid }) => awaits?.includes(uid));
      const steps = [{ record, unit, paths: edits.map(({ path }) => path) }, ...twins].map((each) =>
        this.#begin(at, each.record, each.unit, {
          scope: each.paths,
          targets,
          isUncertain: uncertain,
          key: undefined,
          locks: ["imported"],
        }),
      );
      const commits =
        heads[1] && heads[0] !== heads[1] && !edits.some(({ headMove }) => headMove) ? [heads[1]] : undefined;
      this.#see(at, after, { head: heads[1], commits });
      // An open step's end makes its earlier changes the agent's, so those stay under that step.
      if (waiting && !this.#isOpen(waiting)) this.#resume(steps[0] as Entry<Began>, waiting);
      for (const { step } of steps)
        if (step !== waiting?.uid)
          this.#add(at, { type: "ended", step, isGivenUp: (owner === "unknown" && !waiting) || undefined });
    }
    for (const [sha, group] of groupBy(edits, ({ committed }) => committed)) {
      const files = group.map(({ path }): [string, GitObject | null, GitObject | null] => [
        path,
        this.#inCommit(sha, path),
        this.#inCommit(sha, path),
      ]);
      if (sha) this.#add(at, { type: "committed", sha, files });
      for (const [path, head] of sha ? files : [])
        this.#files.set(path, { ...(this.#files.get(path) as Sighting), head, index: head });
    }
    for (const edit of edits) this.#written.add(edit);
  }

  /** The redo stack is played as turns that are then undone, since the record no longer says which edits those were. */
  finish(record: AgentRecord, at: number): void {
    const sight = ({ path }: Change, disk: Version): [string, Sighting] => {
      const head = this.#files.get(path)?.head ?? this.#inCommit(record.edits.at(-1)?.heads[1], path);
      return [path, { head, index: head, ...this.#files.get(path), disk, stashed: undefined }];
    };
    const turns = record.undone.toReversed().map((changes, index) => {
      const scope = changes.map(({ path }) => path);
      this.#see(
        at,
        changes.map((change) => sight(change, change.after)),
      );
      const { step, turn } = this.#begin(at, record, `undone ${index}`, { scope, targets: scope });
      this.#see(
        at,
        changes.map((change) => sight(change, change.before)),
      );
      this.#add(at, { type: "ended", step });
      return turn;
    });
    for (const changes of record.undone) {
      this.#see(
        at,
        changes.map((change) => sight(change, change.before)),
      );
      this.#revert(
        at,
        turns.splice(-1),
        record.id,
        changes.map((change) => sight(change, change.after)),
      );
    }
    if (record.undone.length === 0) this.#turnOf(at, record.id, record.unit);
  }

  openStep(open: OpenStep, record: AgentRecord | undefined): void {
    const { baseline, startedAt: at } = open;
    const folders = baseline.ignored.filter((path) => !baseline.files.some((file) => file.path === path));
    const files = [
      ...baseline.files,
      ...folders.map((path) => ({ path, version: UNSEEN, head: undefined, index: undefined })),
    ];
    const sightings = files.map(({ path, version: disk, head, index }): [string, Sighting] =>
      baseline.askedGit && head === undefined
        ? [path, { disk, head: null, index: null, isIgnored: true }]
        : [path, { disk, head, index }],
    );
    const resumed = this.entries.findIndex((entry) => entry.type === "began" && entry.step === open.uid);
    if (resumed >= 0) {
      // What was there beside its changes was there before it began, as far as anyone knows.
      const others = sightings.filter(([path]) => !this.#files.has(path));
      this.entries.splice(resumed, 0, { type: "seen", files: others, seq: 0, at });
      for (const [index, entry] of this.entries.entries()) entry.seq = index + 1;
    } else {
      this.#see(at, sightings, baseline.askedGit ? { head: baseline.head } : {});
      this.#resume(
        this.#begin(at, { id: open.record, prefix: open.prefix }, open.unit ?? record?.unit ?? 0, {
          scope: [],
        }),
        open,
      );
    }
    if (open.unit !== undefined) this.#add(at, { type: "turn", turn: ++this.#count, agent: open.record });
  }

  #isOpen({ uid }: OpenStep): boolean {
    return this.entries.some((entry) => entry.type === "began" && entry.step === uid);
  }

  #resume(began: Entry<Began>, { uid, key, opener, scope, baseline, uncertain }: OpenStep): void {
    const { paths, named, leaveOut } = scope;
    const said = {
      writes: named ? "paths" : "all",
      scope: paths,
      targets: named ? paths : undefined,
      leaveOut,
    };
    Object.assign(began, said, {
      step: uid,
      key,
      opener,
      locks: [],
      asksGit: baseline.askedGit,
      clock: baseline.clock,
      isUncertain: uncertain,
    });
  }

  #inCommit(commit: string | null | undefined, path: string): GitObject | null {
    return this.trees.get(commit ?? "")?.get(path)?.after ?? null;
  }

  #add<Kind extends Fact>(at: number, fact: Kind): Entry<Kind> {
    const entry = { ...fact, seq: this.entries.length + 1, at };
    this.entries.push(entry as Entry);
    return entry;
  }

  #see(at: number, files: Seen["files"], more: Partial<Seen> = {}): void {
    this.#add(at, { type: "seen", files, ...more });
    for (const [path, sighting] of files) this.#files.set(path, sighting);
  }

  #revert(at: number, turns: number[], agent: string, after: Seen["files"]): void {
    this.#add(at, {
      type: "reverted",
      turns,
      selection: { agents: [agent] },
      files: after.map(([path, { disk }]) => [path, disk]),
      staged: [],
    });
    this.#see(at, after);
  }

  /** Edits that can no longer be undone get the turn 0, which is in no history. */
  #turnOf(at: number, agent: string, unit: number | string | undefined): number {
    const key = `${unit} ${agent}`;
    if (unit !== undefined && !this.#turns.has(key)) {
      this.#turns.set(key, ++this.#count);
      this.#add(at, { type: "turn", turn: this.#count, agent, isImplied: true });
    }
    return this.#turns.get(key) ?? 0;
  }

  #begin(
    at: number,
    { id: agent, prefix }: Pick<AgentRecord, "id" | "prefix">,
    unit: number | string | undefined,
    more: Partial<Began> & Pick<Began, "scope">,
  ): Entry<Began> {
    const turn = this.#turnOf(at, agent, unit);
    const step = `imported-${this.entries.length}`;
    const unknown = { locks: [], opener: { pid: 1, host: "" }, clock: 0 };
    return this.#add<Began>(at, {
      type: "began",
      step,
      agent,
      turn,
      prefix,
      writes: "all",
      asksGit: true,
      ...unknown,
      ...more,
    });
  }
}
