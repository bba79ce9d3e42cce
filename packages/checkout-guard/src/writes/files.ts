import { dirname } from "node:path/posix";
import { joinPath } from "../disk/paths.js";
import { each } from "../model/lookup.js";
import { hasAny, type Options } from "../model/options.js";
import { destinations } from "../programs/files.js";
import { ANYTHING, type Rule, type Run } from "./rule.js";

const TRANSFER = "t|target-directory= T|no-target-directory S|suffix= b|backup?";
const ELSEWHERE = "suffix backup parents";

/** The folders that are missing on the way to each path, the path included. One that exists is not written. */
async function missingFolders(paths: readonly string[], { state, scope }: Run): Promise<string[]> {
  const missing: string[] = [];
  for (const given of paths) {
    for (let path = joinPath(state.cwd, given); path !== dirname(path); path = dirname(path)) {
      const { entry } = await scope.disk.find(path);
      if ((entry.kind !== "absent" && !entry.doubtful) || scope.trail.exhausted) break;
      missing.push(path);
    }
  }
  return missing;
}

async function copies(options: Options, { state, scope }: Run): Promise<string[]> {
  return (await destinations(options, state, scope.disk)).map(([, destination]) => destination);
}

/** A program that changes each operand after the first `skip`. */
function changes(syntax: string, skip = 0): Rule {
  return {
    syntax,
    writes(options) {
      const paths = options.operands.slice(hasAny(options, "reference") ? 0 : skip);
      return hasAny(options, "h no-dereference") ? { entries: paths } : { contents: paths };
    },
  };
}

/** The programs that make, copy, move and remove files. */
export const FILE_WRITERS: Record<string, Rule> = {
  ...each<Rule>("rm unlink rmdir", {
    syntax: "p|parents",
    unless: "parents",
    writes: ({ operands }) => ({ entries: operands }),
  }),
  rimraf: { writes: ({ operands }) => (/[*?[{]/.test(operands.join()) ? ANYTHING : { entries: operands }) },
  touch: changes("d|date= r|reference= t="),
  truncate: changes("s|size= r|reference="),
  tee: changes(""),
  ...each("chown chgrp", changes("reference= from=", 1)),
  chmod: {
    syntax: "reference=",
    writes: ({ operands, all }) => ({
      // A mode such as `-x` looks like an option.
      contents: operands.slice(all.some(([name]) => /^([rwxXst]|reference)$/.test(name)) ? 0 : 1),
    }),
  },
  dd: {
    writes: ({ operands }) => ({ contents: operands.map((operand) => /^of=(.*)/s.exec(operand)?.[1]) }),
  },
  mkdir: {
    syntax: "m|mode=",
    writes: async ({ operands }, run) => ({ entries: await missingFolders(operands, run) }),
  },
  // Its model notes the name that it makes up.
  mktemp: { writes: () => ({}) },
  cp: {
    syntax: `${TRANSFER} parents`,
    unless: ELSEWHERE,
    async writes(options, run) {
      const paths = await copies(options, run);
      return { contents: paths, entries: paths };
    },
  },
  mv: {
    syntax: TRANSFER,
    unless: ELSEWHERE,
    async writes(options, run) {
      return { entries: (await destinations(options, run.state, run.scope.disk)).flat() };
    },
  },
  ln: {
    syntax: `${TRANSFER} no-dereference|n`,
    unless: ELSEWHERE,
    writes: async (options, run) => ({ entries: await copies(options, run) }),
  },
  install: {
    syntax: `${TRANSFER} d|directory m|mode= o|owner= g|group=`,
    unless: ELSEWHERE,
    async writes(options, run) {
      if (hasAny(options, "directory"))
        return { contents: options.operands, entries: await missingFolders(options.operands, run) };
      const paths = await copies(options, run);
      return { entries: [...paths, ...(await missingFolders(paths, run))] };
    },
  },
};
