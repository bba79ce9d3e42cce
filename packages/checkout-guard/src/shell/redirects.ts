import { joinPath } from "../disk/paths.js";
import { Expander } from "../expand/expander.js";
import { expandGlob } from "../expand/globs.js";
import type { Scope } from "../model/scope.js";
import type { State } from "../model/state.js";
import { agreed, UNKNOWN } from "../model/text.js";
import { noteTarget } from "../writes/targets.js";
import type { Syntax } from "./parse.js";

/** What reading a file would give. */
export async function contentOf(path: string, state: State, scope: Scope): Promise<string> {
  if (path === "/dev/null") return "";
  const isInput = path === "/dev/stdin" || path === "/dev/fd/0";
  const text = isInput ? state.stdin : ((await scope.disk.read(joinPath(state.cwd, path))) ?? UNKNOWN);
  scope.trail.spendOn(text);
  return text;
}

async function hereDocument(
  { body, delimiter, operator }: Syntax.HereDoc,
  expander: Expander,
): Promise<string> {
  let text = body.text;
  if (body.parts) text = await expander.quoted(body.parts);
  else if (!delimiter?.quoted) text = text.replace(/\\(?:\n|([$`\\]))/g, "$1");
  return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
}

async function noteRedirect(
  { operator, target: word }: Syntax.Redirect,
  target: string,
  state: State,
  scope: Scope,
): Promise<string | undefined> {
  if (!operator.includes(">") || (operator === ">&" && /^(\d+-?|-)$/.test(target))) return undefined;
  // The shell expands braces and patterns here too, if that gives one word.
  const hasBraces = word?.parts?.some(({ type }) => type === "BraceExpansion");
  const matches = hasBraces ? [UNKNOWN] : await expandGlob(target, state.cwd, scope.disk);
  for (const match of matches) await noteTarget(match, "content", state, scope);
  const path = await noteTarget(target, "content", state, scope);
  // The file exists before the program starts. Only what standard output puts in it is followed, afterwards.
  if (path) scope.disk.write(path, UNKNOWN, operator.endsWith(">>"));
  return path;
}

/** What a command's redirections come to. */
interface Streams {
  stdin?: string;
  /** Where standard output goes instead. Without a `file`, it is discarded. */
  output?: { file: string | undefined; append: boolean };
  /** The files that are opened for writing, on any descriptor. */
  opened: string[];
}

async function openStreams(redirects: readonly Syntax.Redirection[], expander: Expander): Promise<Streams> {
  const { state: start, scope } = expander;
  const streams: Streams = { opened: [] };
  for (const redirect of redirects) {
    const { operator, descriptor } = redirect;
    const target =
      redirect.type === "HereDoc"
        ? await hereDocument(redirect, expander)
        : await expander.text(redirect.target);
    const opened =
      scope.writes && redirect.type === "Redirect" && (await noteRedirect(redirect, target, start, scope));
    if (opened) streams.opened.push(opened);
    const reads = operator.startsWith("<");
    const standard =
      !descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === (reads ? 0 : 1));
    if (!standard) continue;
    if (redirect.type === "HereDoc") streams.stdin = target;
    else if (redirect.type === "HereString") streams.stdin = `${target}\n`;
    else if (reads) streams.stdin = operator === "<&" ? UNKNOWN : await contentOf(target, start, scope);
    else {
      const discarded = operator === ">&" || /^\/dev\/(null|std...|tty)$/.test(target);
      streams.output = {
        file: discarded ? undefined : joinPath(start.cwd, target),
        append: operator.endsWith(">>"),
      };
    }
  }
  return streams;
}

/** Runs `body` with its input and output redirected, and notes what it writes: that file may be run next. */
export async function withRedirects(
  redirects: readonly Syntax.Redirection[],
  start: State,
  scope: Scope,
  body: (state: State) => Promise<State[]>,
): Promise<State[]> {
  const expander = new Expander(start, scope);
  const { stdin, output, opened } = await openStreams(redirects, expander);
  const run = async (state: State): Promise<State[]> => {
    const outcomes = await body(state);
    // These files fill for as long as the program runs.
    if (scope.trail.delayed) for (const path of opened) scope.writes?.late.add(path);
    return outcomes;
  };
  if (stdin === undefined && !output) return run(expander.state);

  const stdout = output ? output.file && "" : start.stdout;
  const outcomes = await run({ ...expander.state, stdin: stdin ?? start.stdin, stdout });
  if (output?.file && !scope.trail.answered) {
    scope.disk.write(output.file, agreed(outcomes.map((state) => state.stdout ?? "")), output.append);
  }
  return outcomes.map((state) => ({
    ...state,
    // The file may not open, and then the command fails.
    status: scope.writes && output?.file ? "either" : state.status,
    stdin: stdin === undefined ? state.stdin : start.stdin,
    stdout: output ? start.stdout : state.stdout,
  }));
}
