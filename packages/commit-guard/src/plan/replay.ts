import { type Content, linesOf } from "../ownership/content.js";
import type { Source } from "../ownership/copies.js";
import { History } from "../ownership/history.js";
import type { Version } from "../snapshot/version.js";
import type { Edit } from "../state/record.js";
import type { Contents } from "./contents.js";

/** A file as it is now. */
interface Present {
  head: string | null;
  version: Version;
  /** When it last changed. */
  at: number;
}

/** What a file's edits come to. */
export interface Replay {
  history: History;
  /** When the agent first wrote each of its lines. */
  written: Map<string, number>;
  /** The versions of the file that held the person's work. */
  sources: Source[];
}

/** Plays a file's edits, and what the person did before, between and after them, to learn who owns which line. */
export async function replay(contents: Contents, path: string, edits: Edit[], now: Present): Promise<Replay> {
  const first = contents.inCommit(edits[0]?.heads[0] ?? null, path);
  const history = new History(first === undefined ? (contents.inCommit(now.head, path) ?? null) : first);
  const written = new Map<string, number>();
  const sources: Source[] = [];
  const headIn = (commit: string | null): Content | null => {
    const content = contents.inCommit(commit, path);
    return content === undefined ? history.weave.inHead : content;
  };
  const contentOf = (version: Version): Promise<Content | null> => {
    const { inHead, onDisk } = history.weave;
    return contents.of(path, version, inHead && { ...inHead, mode: onDisk?.mode ?? inHead.mode });
  };
  const observe = async ({ head, version, at }: Present): Promise<void> => {
    history.moveHead(headIn(head), "person");
    const { onDisk: old } = history.weave;
    history.write(await contentOf(version), "person");
    const { onDisk: content, lines, inHead } = history.weave;
    if (!content || content === old || !lines.some(({ by }) => by && by !== "agent")) return;
    const agents = lines.filter(({ by }) => by === "agent").map(({ text }) => text);
    sources.push({ path, content, others: [...linesOf(inHead), ...agents], at });
  };

  for (const edit of edits) {
    await observe({ head: edit.heads[0], version: edit.before, at: edit.at });
    const after = await contentOf(edit.after);
    for (const { base, version, doubtful } of edit.parked ?? [])
      history.expect(await contentOf(base), await contentOf(version), after, doubtful ? "unknown" : "person");
    const head = headIn(edit.heads[1]);
    if (edit.headMove && history.uncommit(head)) history.write(after, edit.owner);
    else if (edit.untouched) history.moveHead(head, "person");
    else if (edit.headMove) history.followHead(head, after, edit.owner);
    else history.writeAndCommit(head, after, edit.owner);
    if (edit.exposed && edit.owner === "agent") history.expose();
    if (edit.reversal) history.forgetAgent();
    for (const { text, by } of history.weave.lines)
      if (by === "agent" && !written.has(text)) written.set(text, edit.at);
    if (edit.committed) {
      history.moveHead(headIn(edit.committed), "person");
      history.closeClaims();
    }
  }
  await observe(now);
  return { history, written, sources };
}
