import type { GitObject } from "@handrail/git-runner";
import { type Config, type Conversion, clean, isOn, readConversions } from "../checkout/conversion.js";
import { objectId, readHeadMove } from "../checkout/objects.js";
import type { Content } from "../ownership/content.js";
import { contentKey, MODE, type Version, versionOf } from "../snapshot/version.js";
import type { Ledger } from "../state/ledger.js";

/** What to load. */
interface Wanted {
  /** HEAD now, then the other commits in which `paths` are wanted. */
  commits: (string | null)[];
  paths: string[];
  versions: Version[];
}

/** Turns versions and commits into the content that git has, or would have, for them. */
export class Contents {
  readonly #cleaned = new Map<string, Content>();

  private constructor(
    private readonly ledger: Ledger,
    readonly config: Config,
    private readonly conversionOf: (path: string) => Conversion,
    private readonly trees: Map<string | null, Map<string, { to: GitObject | null }> | undefined>,
    private readonly blobs: Map<string, Buffer>,
  ) {}

  /** Fetches all that is wanted from git, in a number of calls that does not grow with the files. */
  static async load(ledger: Ledger, { commits, paths, versions }: Wanted): Promise<Contents> {
    const { checkout, store } = ledger;
    const readTrees = async (): Promise<Contents["trees"]> => {
      const trees: Contents["trees"] = new Map();
      for (const commit of new Set(commits))
        trees.set(commit, await readHeadMove(checkout, [null, commit], paths));
      return trees;
    };
    const [{ config, conversionOf }, trees] = await Promise.all([
      readConversions(checkout, paths),
      readTrees(),
    ]);
    const inTrees = [...trees.values()].flatMap((tree) =>
      paths.map((path) => versionOf(tree?.get(path)?.to)),
    );
    const blobs = await store.getBlobs(
      [...inTrees, ...versions].flatMap((version) => (version.kind === "blob" ? version.id : [])),
    );
    return new Contents(ledger, config, conversionOf, trees, blobs);
  }

  /** A path's content in a commit, or `undefined` if that commit has been pruned. */
  inCommit(commit: string | null, path: string): Content | null | undefined {
    const tree = this.trees.get(commit);
    return tree && this.ofObject(tree.get(path)?.to ?? null);
  }

  /** The content of an entry of a tree or of the index. */
  ofObject(object: GitObject | null): Content | null {
    return object && { ...object, bytes: this.blobs.get(object.id) };
  }

  /** A version's content. `tracked` is the file as git knew it then, which decides what the disk cannot. */
  async of(path: string, version: Version, tracked: Content | null): Promise<Content | null> {
    if (version.kind === "absent") return null;
    if (version.kind === "blob") return this.ofObject({ mode: version.mode, id: version.id });
    if (version.kind === "unseen" || version.kind === "nested")
      return { mode: MODE.file, id: contentKey(version) };
    const mode = version.gitMode ?? this.#trustedMode(version.mode, tracked?.mode);
    if (version.kind === "unread") return { mode, id: version.stamp, size: version.size };
    const conversion = mode === MODE.symlink ? "none" : this.conversionOf(path);
    const key = `${version.id} ${mode === MODE.symlink} ${path}`;
    const content =
      this.#cleaned.get(key) ?? (await this.#clean(version.id, { path, conversion, stored: tracked?.bytes }));
    this.#cleaned.set(key, content);
    return { ...content, mode };
  }

  /** A stored version's bytes as they were on disk, which is enough to know a copy by. */
  async raw(version: Version): Promise<Content | null> {
    if (version.kind === "unread") return { mode: version.mode, id: version.stamp, size: version.size };
    if (version.kind !== "stored") return null;
    return {
      ...(await this.#clean(version.id, { path: "", conversion: "none", stored: undefined })),
      mode: version.mode,
    };
  }

  async #clean(id: string, file: Parameters<typeof clean>[1]): Promise<Content> {
    const raw = await this.ledger.store.get(id);
    if (!raw) return { mode: MODE.file, id };
    const bytes = await clean(this.ledger.checkout, file, raw);
    const algorithm = this.config.get("extensions.objectformat") ?? "sha1";
    return {
      mode: MODE.file,
      bytes,
      id: bytes === raw && algorithm === "sha1" ? id : objectId(bytes, algorithm),
    };
  }

  #trustedMode(onDisk: string, tracked: string | undefined): string {
    if (onDisk === MODE.symlink) return onDisk;
    if (tracked === MODE.symlink && !isOn(this.config, "core.symlinks", true)) return tracked;
    if (isOn(this.config, "core.filemode", true)) return onDisk;
    return tracked === MODE.executable ? tracked : MODE.file;
  }
}
