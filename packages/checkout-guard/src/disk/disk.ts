import { delimiter } from "node:path";
import { basename, dirname } from "node:path/posix";
import { UNKNOWN } from "../model/text.js";
import type { Trail } from "../model/trail.js";
import { attach, type Entry, isOneEntry, loadEntry, loadNames, loadText, otherSpelling } from "./entries.js";
import { joinPath, toWalk } from "./paths.js";

/** Where a path leads. If nothing is there, `path` is where it would be made. */
interface Place {
  path: string;
  entry: Entry;
}

// The kernel's own limits.
const MAX_LINKS = 40;
const MAX_PATH = 4096;

/** How many levels of a path are looked up at once. */
const MAX_PREFETCH = 16;

/** What the caller says of the disk. Its `cwd` and `roots` exist. */
interface Given {
  cwd?: string;
  roots?: readonly string[];
  /** The value of `GIT_CEILING_DIRECTORIES`. */
  ceilings?: string;
  /** The walk is to find what the command writes. */
  forWrites?: boolean;
}

/**
 * The file system as the command would find it: the real one, read on demand, with the command's own changes laid
 * over it in memory. It lives for one check, so nothing in it can go stale.
 */
export class Disk {
  /** A program that we do not model has run, so files may exist that we cannot see. */
  uncertain = false;
  /** The command has turned on `dotglob`, so a wildcard matches hidden names too. */
  globsHidden = false;
  /** No write may be missed, so a change that the command only perhaps makes is laid over the disk as doubtful. */
  readonly forWrites: boolean;
  readonly #top: Entry = { kind: "folder", source: "/" };
  readonly #loads = new Map<string, Promise<Entry>>();
  readonly #trail: Trail;

  readonly #writes: { path: string; text: string; append: boolean }[] = [];
  #written: Promise<void> | undefined;
  #given: Given;

  constructor(trail: Trail, given: Given = {}) {
    this.forWrites = given.forWrites ?? false;
    this.#given = given;
    this.#trail = trail;
  }

  /** Whether a path is known to be a folder without a look at the disk. */
  isGivenFolder(path: string): boolean {
    return path === this.#given.cwd || this.isGivenRoot(path);
  }

  /** Whether a path is known to be in a checkout without a look at the disk. */
  isGivenRoot(path: string): boolean {
    return this.#given.roots?.includes(path) ?? false;
  }

  /** Whether git, looking upwards for a repository, stops before this folder. */
  isCeiling(folder: string): boolean {
    const ceilings = this.#given.ceilings?.split(delimiter) ?? [];
    return ceilings.some((ceiling) => toWalk(ceiling).replace(/(?<=.)\/$/, "") === folder);
  }

  /** Follows an absolute path through `..` and symlinks; through a last one only with `follow`. */
  async find(path: string, follow = true): Promise<Place> {
    if (this.#writes.length > 0) this.#written = this.#applyWrites();
    if (this.#written) await this.#written;
    return this.#walk(path, follow);
  }

  async #walk(path: string, follow: boolean): Promise<Place> {
    if (path.length > MAX_PATH || !path.startsWith("/")) return { path, entry: { kind: "absent" } };
    const top = { path: "/", entry: this.#top };
    const pending = path.split("/").reverse();
    const places: Place[] = [];
    let links = 0;
    let broken = false;
    this.#trail.spend(pending.length / 16);
    for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
      const parent = places.at(-1) ?? top;
      broken ||= parent.entry.kind !== "folder";
      if (name === "..") places.pop();
      if (name === "" || name === "." || name === "..") continue;
      // On a disk that ignores case, each entry keeps the spelling in which it was first met.
      const other = parent.entry.children?.has(name) ? undefined : otherSpelling(parent.entry, name);
      if (other !== undefined && (await isOneEntry(parent.entry, name, other))) name = other;
      const entry = parent.entry.children?.get(name) ?? (await this.#child(parent.entry, name, pending));
      if (entry.kind === "link" && entry.text && (follow || pending.length > 0) && links++ < MAX_LINKS) {
        if (entry.text.startsWith("/")) places.length = 0;
        pending.push(...entry.text.split("/").reverse());
      } else {
        places.push({ path: joinPath(parent.path, name), entry });
      }
    }
    const place = places.at(-1) ?? top;
    return broken ? { path: place.path, entry: { kind: "absent" } } : place;
  }

  async kindOf(path: string): Promise<Entry["kind"]> {
    return (await this.find(path)).entry.kind;
  }

  /** Whether the nearest folder above a missing path is a checkout that the command has made. */
  async isInNewCheckout(path: string): Promise<boolean> {
    if (path.length > MAX_PATH || dirname(path) === path) return false;
    const { entry } = await this.find(dirname(path));
    if (entry.kind === "absent") return this.isInNewCheckout(dirname(path));
    return entry.source === undefined && !entry.doubtful && entry.children?.get(".git")?.kind === "folder";
  }

  /** The text of a regular file within the size limit. */
  async read(path: string): Promise<string | undefined> {
    const { entry } = await this.find(path);
    const text = await loadText(entry);
    if (text !== undefined && entry.text === undefined) {
      entry.text = text;
      this.#trail.addData(text);
    }
    return text;
  }

  async list(path: string): Promise<string[]> {
    const names = await loadNames((await this.find(path)).entry);
    this.#trail.spend(1 + names.length / 64);
    return names;
  }

  /** Notes that the command puts `entry` at `path`. False if the parent folder is missing. */
  async place(path: string, entry: Entry): Promise<boolean> {
    this.#given = {};
    const kept = this.#doubts && entry.kind === "absent" ? (await this.find(path, false)).entry : entry;
    const placed = this.#doubts ? { ...kept, doubtful: true } : kept;
    return attach((await this.find(dirname(path))).entry, basename(path), placed);
  }

  /** Notes that the command makes a folder and its parents. False if a file is in the way. */
  async makeFolder(path: string): Promise<boolean> {
    if (path.length > MAX_PATH || !path.startsWith("/") || this.#trail.exhausted) return false;
    const kind = await this.kindOf(path);
    if (kind !== "absent") return kind === "folder";
    if (!(await this.makeFolder(dirname(path)))) return false;
    return (await this.kindOf(path)) === "folder" || this.place(path, { kind: "folder" });
  }

  /** Notes that the command writes a file. Most are never looked at again, so it waits for the next look-up. */
  write(path: string, text: string, append: boolean): void {
    this.#writes.push({ path, text: this.#doubts ? UNKNOWN : text, append });
  }

  /** A copy of an entry that later changes to the original do not reach. */
  copyOf(entry: Entry): Entry {
    this.#trail.spend(1);
    const children = this.#trail.exhausted ? [] : [...(entry.children ?? [])];
    return {
      ...entry,
      spellings: new Map(entry.spellings),
      children: new Map(children.map(([name, child]) => [name, this.copyOf(child)])),
    };
  }

  get #doubts(): boolean {
    return this.forWrites && this.#trail.forked;
  }

  async #applyWrites(): Promise<void> {
    for (const { path, text, append } of this.#writes.splice(0)) {
      const place = await this.#walk(path, true);
      if (place.entry.kind !== "file" && place.entry.kind !== "absent") continue;
      const before = append ? ((await loadText(place.entry)) ?? "") : "";
      const parent = await this.#walk(dirname(place.path), true);
      attach(parent.entry, basename(place.path), {
        kind: "file",
        text: before + text,
        doubtful: this.forWrites,
      });
    }
  }

  async #child(parent: Entry, name: string, pending: readonly string[]): Promise<Entry> {
    if (parent.kind !== "folder" || parent.source === undefined) return { kind: "absent" };
    let source = joinPath(parent.source, name);
    const load = this.#load(source);
    // Asking for the deeper levels now makes a whole path cost one round trip to the thread pool.
    for (const next of pending.slice(-MAX_PREFETCH).reverse()) {
      if (next === "..") break;
      source = joinPath(source, next);
      void this.#load(source);
    }
    const loaded = await load;
    const entry = parent.children?.get(name) ?? { ...loaded };
    attach(parent, name, entry);
    return entry;
  }

  #load(source: string): Promise<Entry> {
    const load = this.#loads.get(source) ?? loadEntry(source);
    this.#loads.set(source, load);
    return load;
  }
}
