import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { findBlobs, GitError } from "@handrail/git-runner";
import { type Config, type Conversion, clean, isOn, readConversions, smudge } from "@handrail/worktree-merge";
import type { Load } from "../attribute/replay.js";
import type { FileLog, Named } from "../attribute/timeline/events.js";
import type { Content } from "../attribute/weave/content.js";
import { objectId, zeroId } from "../checkout/objects.js";
import type { Log } from "../log/log.js";
import { contentKey, MODE, type Version, versionOf } from "../log/version.js";

/**
 * Turns versions into the content whose lines are compared. That is what git would store, but behind a filter it is
 * what git would check out, since a filter's output may be binary, or may lack lines that an undo must keep.
 */
export class Contents {
  readonly #smudged = new Map<string, Promise<Buffer | undefined>>();
  /** Has the length of the repository's ids. */
  readonly #like: string;

  private constructor(
    private readonly log: Log,
    readonly config: Config,
    readonly conversionOf: (path: string) => Conversion,
    private readonly blobs: Map<string, Buffer>,
  ) {
    this.#like = zeroId(config);
  }

  /** Fetches all that these files need from git, in a number of calls that does not grow with them. */
  static async load(log: Log, files: FileLog[], more: Version[] = []): Promise<Contents> {
    const idsOf = (versions: (Version | undefined)[]): string[] =>
      versions.flatMap((version) => (version?.kind === "blob" ? version.id : []));
    const guesses = idsOf(
      files.flatMap(({ events: [first] }) => (first?.type === "clean" ? first.guess : undefined)),
    );
    const [{ config, conversionOf }, blobs, known] = await Promise.all([
      readConversions(
        log.checkout.git,
        files.flatMap(({ paths }) => paths),
      ),
      log.store.getBlobs(idsOf([...files.flatMap(versionsIn), ...more])),
      findBlobs(log.checkout.git, guesses),
    ]);
    for (const id of known.keys()) {
      const content = await log.store.get(id);
      if (content) blobs.set(id, content);
    }
    return new Contents(log, config, conversionOf, blobs);
  }

  /** Loads the versions of one file. `onLoad` hears which version had which content. */
  loaderOf(file: FileLog, onLoad?: (content: Content, version: Version) => void): Load {
    // A file that was too large to read is known by its blob, once it is committed.
    const { disk, head, isUnlisted } = file.now;
    const alias = isUnlisted && head && disk.kind === "unread" ? { stamp: disk.stamp, head } : undefined;
    return async (version, tracked) => {
      const isAliased = version.kind === "unread" && version.stamp === alias?.stamp;
      const content = await this.#of(
        version.path ?? file.path,
        isAliased ? versionOf(alias?.head) : version,
        tracked,
      );
      if (content) onLoad?.(content, version);
      return content && version.path ? { ...content, path: version.path } : content;
    };
  }

  /** A version's bytes as they are in the store or the repository. */
  async raw(version: Version): Promise<Buffer | undefined> {
    if (version.kind === "stored") return this.log.store.get(version.id);
    return version.kind === "blob" ? this.blobs.get(version.id) : undefined;
  }

  /** A content as git would store it. */
  async toStore(path: string, content: Content | null): Promise<Content | null> {
    if (!content?.bytes || content.mode === MODE.symlink || this.conversionOf(path) !== "filter")
      return content;
    const { git, commonDir, state } = this.log.checkout;
    const scratch = join(state, "scratch");
    await mkdir(scratch, { recursive: true, mode: 0o700 });
    const bytes = await clean(
      { git, commonDir, scratch },
      { path, conversion: "filter", stored: undefined },
      content.bytes,
    );
    return { ...content, bytes, id: objectId(bytes, this.#like) };
  }

  async #of(path: string, version: Named, tracked: Content | null | undefined): Promise<Content | null> {
    if (version.kind === "absent") return null;
    if (version.kind === "unseen" || version.kind === "nested")
      return { mode: MODE.file, id: contentKey(version) };
    const conversion = version.mode === MODE.symlink ? "none" : this.conversionOf(path);
    if (version.kind === "blob") {
      const { mode, id } = version;
      const bytes = conversion === "filter" ? await this.#smudge(path, id) : this.blobs.get(id);
      return { mode, bytes, id: bytes && conversion === "filter" ? objectId(bytes, id) : id };
    }
    const mode = version.gitMode ?? this.#trustedMode(version.mode, tracked?.mode);
    if (version.kind === "unread") return { mode, id: version.stamp, size: version.size };
    const raw = await this.log.store.get(version.id);
    if (!raw) return { mode, id: version.id };
    const { git, commonDir, state } = this.log.checkout;
    const file = { path, conversion, stored: tracked?.bytes };
    const bytes = conversion === "filter" ? raw : await clean({ git, commonDir, scratch: state }, file, raw);
    return {
      mode,
      bytes,
      id: bytes === raw && this.#like.length === 40 ? version.id : objectId(bytes, this.#like),
    };
  }

  #smudge(path: string, id: string): Promise<Buffer | undefined> {
    const { git, maxFileBytes } = this.log.checkout;
    const read = async (): Promise<Buffer | undefined> => {
      if (!this.blobs.has(id)) return undefined;
      try {
        const bytes = await smudge(git, path, id);
        return bytes.length > maxFileBytes ? undefined : bytes;
      } catch (error) {
        // The blob has been pruned, or the filter lacks its key. The file is then known by its id alone.
        if (error instanceof GitError && ["FAILED", "OUTPUT_TOO_LARGE"].includes(error.code))
          return undefined;
        throw error;
      }
    };
    const bytes = this.#smudged.get(`${id} ${path}`) ?? read();
    this.#smudged.set(`${id} ${path}`, bytes);
    return bytes;
  }

  #trustedMode(onDisk: string, tracked: string | undefined): string {
    if (onDisk === MODE.symlink) return onDisk;
    if (tracked === MODE.symlink && !isOn(this.config, "core.symlinks", true)) return tracked;
    if (isOn(this.config, "core.filemode", true)) return onDisk;
    return tracked === MODE.executable ? tracked : MODE.file;
  }
}

function versionsIn({ events, stagings }: FileLog): (Version | undefined)[] {
  return [
    ...stagings.flatMap(({ from, to }) => [versionOf(from), versionOf(to)]),
    ...events.flatMap((event) => {
      if (event.type === "assign") return [];
      if (event.type !== "change") return event.type === "clean" ? event.version : [event.disk, event.seen];
      const parked = event.parked?.flatMap(({ base, object }) => [versionOf(base), versionOf(object)]) ?? [];
      return [event.disk, event.head, event.checkedOut, event.merged, ...parked];
    }),
  ];
}
