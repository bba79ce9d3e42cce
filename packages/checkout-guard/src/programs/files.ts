import { basename, dirname } from "node:path/posix";
import type { Disk } from "../disk/disk.js";
import { joinPath } from "../disk/paths.js";
import { hasAny, type Options, parseOptions } from "../model/options.js";
import type { Program } from "../model/scope.js";
import { ended, type State } from "../model/state.js";
import { FRESH, UNKNOWN } from "../model/text.js";
import { exportedValue } from "../model/variables.js";
import { widen } from "../writes/targets.js";
import { runOpaque } from "./opaque.js";

function pathsOf({ operands }: Options, state: State): string[] {
  return operands.filter(Boolean).map((operand) => joinPath(state.cwd, operand));
}

const mkdir: Program = async (args, state, { disk }) => {
  const options = parseOptions(args, "p|parents m|mode=");
  let made = true;
  for (const path of pathsOf(options, state)) {
    const possible =
      hasAny(options, "parents") ||
      ((await disk.kindOf(path)) === "absent" && (await disk.kindOf(dirname(path))) === "folder");
    made = possible && (await disk.makeFolder(path)) && made;
  }
  return ended(state, made ? "ok" : "either");
};

const install: Program = (args, state, scope) => {
  const options = parseOptions(args, "d|directory m|mode= o|owner= g|group=");
  return hasAny(options, "directory")
    ? mkdir(["-p", "--", ...options.operands], state, scope)
    : runOpaque(state, scope);
};

const mktemp: Program = async (args, state, scope) => {
  const { disk, trail, writes } = scope;
  const options = parseOptions(args, "d|directory u|dry-run p= tmpdir? suffix=");
  const [template] = options.operands;
  const named = options.given.get("p") || options.given.get("tmpdir");
  const inTemp = template === undefined || hasAny(options, "t p tmpdir");
  const name = (template ?? "tmp.") + FRESH + trail.mentions.length;
  const printed = inTemp ? joinPath(named || exportedValue(state, "TMPDIR") || "/tmp", name) : name;
  if (inTemp && !named) writes?.temporary.set(printed, "left");
  else widen("anything", state, scope);
  if (hasAny(options, "directory") && !hasAny(options, "dry-run"))
    await disk.makeFolder(joinPath(state.cwd, printed));
  return ended(state, "ok", `${printed}\n`);
};

const rm: Program = async (args, state, { disk, report }) => {
  const options = parseOptions(args, "r|R|recursive f|force");
  let removed = true;
  for (const path of pathsOf(options, state)) {
    const place = await disk.find(path, false);
    const { kind } = place.entry;
    if (kind === "folder" && !hasAny(options, "recursive")) removed = false;
    else {
      await report({ kind: "file", operation: "rm", path });
      await disk.place(place.path, { kind: "absent" });
    }
    if (!hasAny(options, "force") && (kind === "absent" || disk.uncertain)) removed = false;
  }
  return ended(state, removed ? "ok" : "either");
};

const touch: Program = async (args, state, { disk }) => {
  const options = parseOptions(args, "c|no-create d|date= r|reference= t=");
  let made = options.given.size === 0;
  for (const path of hasAny(options, "no-create") ? [] : pathsOf(options, state)) {
    made &&= (await disk.kindOf(dirname(path))) === "folder";
    disk.write(path, "", true);
  }
  return ended(state, made ? "ok" : "either");
};

const rmdir: Program = async (args, state, { disk }) => {
  for (const path of pathsOf(parseOptions(args, ""), state)) {
    if ((await disk.list(path)).length === 0) await disk.place(path, { kind: "absent" });
  }
  return ended(state, "either");
};

/** Pairs each source of `cp`, `mv` or `ln` with the path that it would get. */
export async function destinations(options: Options, state: State, disk: Disk): Promise<[string, string][]> {
  const sources = [...options.operands];
  const named = options.given.get("target-directory") ?? (sources.length > 1 ? sources.pop() : undefined);
  const target = joinPath(state.cwd, named ?? ".");
  const { entry } = await disk.find(target, !hasAny(options, "n"));
  const into = entry.kind === "folder" && !hasAny(options, "no-target-directory");
  return sources.map((source) => [source, into ? joinPath(target, basename(source)) : target]);
}

/** Copying a folder onto a folder adds to it. Only its top level is followed. */
async function copy(source: string, destination: string, follow: boolean, disk: Disk): Promise<void> {
  const { entry } = await disk.find(source, follow);
  if (entry.kind === "absent" || source.includes(UNKNOWN)) disk.uncertain = true;
  else if (entry.kind === "folder" && (await disk.kindOf(destination)) === "folder") {
    for (const name of await disk.list(source)) {
      await disk.place(
        joinPath(destination, name),
        disk.copyOf((await disk.find(joinPath(source, name), false)).entry),
      );
    }
  } else await disk.place(destination, disk.copyOf(entry));
}

function transfer(program: "cp" | "mv" | "ln"): Program {
  return async (args, state, { disk, report }) => {
    const options = parseOptions(
      args,
      "t|target-directory= T|no-target-directory S|suffix= s|symbolic r|relative recursive",
    );
    let done = true;
    for (const [source, destination] of await destinations(options, state, disk)) {
      const path = joinPath(state.cwd, source);
      const kind = await disk.kindOf(path);
      const takesFolders = program === "mv" || hasAny(options, "a archive relative R recursive symbolic");
      done &&=
        (kind === "file" || (kind === "folder" && takesFolders)) &&
        (await disk.kindOf(destination)) === "absent" &&
        (await disk.kindOf(dirname(destination))) === "folder";
      if (hasAny(options, "symbolic")) {
        await disk.place(destination, { kind: "link", text: hasAny(options, "relative") ? path : source });
      } else {
        await report({ kind: "file", operation: program, path, destination });
        await copy(path, destination, program === "cp" && !hasAny(options, "a relative R P"), disk);
        if (program === "mv") await disk.place(path, { kind: "absent" });
      }
    }
    return ended(state, done ? "ok" : "either");
  };
}

const tee: Program = (args, state, { disk }) => {
  const options = parseOptions(args, "a|append");
  for (const path of pathsOf(options, state)) disk.write(path, state.stdin, hasAny(options, "append"));
  return ended(state, "ok", state.stdin);
};

const shopt: Program = (args, state, { disk }) => {
  if (args.includes("dotglob") && args.some((arg) => /^-[su]$/.test(arg)))
    disk.globsHidden = args.includes("-s");
  return ended(state, "either");
};

/** The programs that make the folders, links and scripts that a later part of the command may use. */
export const FILE_PROGRAMS: Record<string, Program> = {
  mkdir,
  install,
  mktemp,
  rm,
  unlink: rm,
  rimraf: (args, state, scope) => rm(["-rf", ...args], state, scope),
  trash: (args, state, scope) => rm(["-rf", ...args], state, scope),
  shopt,
  rmdir,
  touch,
  tee,
  cp: transfer("cp"),
  mv: transfer("mv"),
  ln: transfer("ln"),
};
