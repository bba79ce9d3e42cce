import { isAbsolute, posix, relative, sep } from "node:path";
import picomatch from "picomatch";

/** Dependencies and caches, which tools rewrite as they please. A pattern that names one does protect it. */
const UNWATCHED = new Set(
  `.git node_modules .venv venv .tox .nox .gradle .next .turbo .cache .eslintcache .nyc_output .coverage
   __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .DS_Store Thumbs.db`.split(/\s+/),
);
const SCRATCH_FILE = /\.(?:pyc|swp|tsbuildinfo)$/;

/** `!glob#field`. A `#` starts a field only after a kind of file that has fields; elsewhere it is part of the name. */
const PATTERN = /^(!?)(.*?)(?:(?<=\.(?:jsonc?|json\{,c\}|toml|cfg|ini|xml)|proj)#(.+))?$/s;

interface Pattern {
  glob: string;
  excludes: boolean;
  /** Only this field of the file is meant. */
  field?: string;
  /** The folders before the first wildcard. */
  base: string;
  matches(path: string): boolean;
}

function parsePattern(text: string, cwd: string): Pattern {
  const [, bang, path = "", field] = PATTERN.exec(text) ?? [];
  const local = (isAbsolute(path) ? relative(cwd, path) : path).replaceAll(sep, "/");
  const normal = posix.normalize(local).replace(/\/$/, "");
  if (path === "" || /^\.\.(\/|$)/.test(normal) || isAbsolute(normal)) {
    throw new RangeError(`protect must name files inside ${cwd}, not ${JSON.stringify(text)}.`);
  }
  const glob = normal === "." ? "**" : normal;
  // A folder stands for all that is in it, and a name with brackets in it also for itself.
  const forms = [glob, `${glob}/**`].map((form) => picomatch.makeRe(form, { dot: true, nonegate: true }));
  const matches = (other: string): boolean => forms.some((form) => form.test(other)) || isWithin(other, glob);
  return {
    glob,
    excludes: bang === "!",
    field,
    base: picomatch.scan(glob, { unescape: true }).base,
    matches,
  };
}

function isWithin(path: string, folder: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}

/** `.gitignore` is no mention of `.git`. */
function mentions(glob: string, name: string): boolean {
  return glob
    .split(name)
    .slice(1)
    .some((rest) => !/^\w/.test(rest));
}

/** A `protect` list. As in .gitignore, a later pattern overrules an earlier one. Paths are relative, with slashes. */
export class Patterns {
  readonly #all: Pattern[];
  readonly #cwd: string;
  /** Every snapshot asks about every file of the workspace again. */
  readonly #selected = new Map<string, "whole" | string[]>();

  constructor(protect: readonly string[], cwd: string) {
    this.#all = protect.map((text) => parsePattern(text, cwd));
    this.#cwd = cwd;
  }

  /** Protects more files. The list's exceptions overrule these too. */
  add(globs: readonly string[]): void {
    this.#all.unshift(...globs.map((glob) => parsePattern(`./${glob}`, this.#cwd)));
    this.#selected.clear();
  }

  get isEmpty(): boolean {
    return this.#all.length === 0;
  }

  /** What is protected of a file: all of it, some fields, or (with no fields) nothing. */
  select(path: string): "whole" | string[] {
    const known = this.#selected.get(path);
    if (known) return known;
    const matching = this.#inForce(path).filter((pattern) => pattern.matches(path));
    const fields = matching.flatMap(({ field }) => field ?? []);
    const part = fields.length < matching.length ? "whole" : fields;
    this.#selected.set(path, part);
    return part;
  }

  /** Whether a folder has to be searched. */
  mayHold(folder: string): boolean {
    return this.#inForce(folder).some(({ base }) => isWithin(folder, base) || isWithin(base, folder));
  }

  /** Whether a link to a folder is followed. Any other could lead to the whole disk. */
  leadsThrough(link: string): boolean {
    const isTopOfMatch = ({ matches }: Pattern): boolean => matches(link) && !matches(posix.dirname(link));
    return this.#inForce(link).some((pattern) => isWithin(pattern.base, link) || isTopOfMatch(pattern));
  }

  /** The patterns that no exception overrules for this path. */
  #inForce(path: string): Pattern[] {
    const lastException = this.#all.findLastIndex((pattern) => pattern.excludes && pattern.matches(path));
    const unwatched = path.split("/").filter((name) => UNWATCHED.has(name));
    unwatched.push(...(SCRATCH_FILE.exec(path) ?? []));
    return this.#all
      .slice(lastException + 1)
      .filter(({ excludes, glob }) => !excludes && unwatched.every((name) => mentions(glob, name)));
  }
}
