import { GitCommitGuard, type RecordSummary } from "@handrail/commit-guard";
import { findAgent, type ShellAgent } from "@handrail/hosts";
import { heirOf, otherAgents, wordAgents } from "@handrail/review";
import { UsageError } from "../terminal/failure.js";
import type { JsonOption } from "../terminal/output.js";
import { pickById } from "../terminal/pick-by-id.js";
import { deskHere, type Here } from "./desk.js";

/** The options of every command that acts on a record. */
export interface RecordOptions extends JsonOption {
  id?: string;
  all?: boolean;
  turn?: number[];
}

/** One agent's record, and how to tell a program (`identity`) or a person (`heading`) which it is. */
interface ChosenRecord {
  desk: Here;
  identity: { id: string; workspace: string; otherIds: string[] };
  heading: string[];
}

/** What to say when {@link chooseRecord} finds none. */
export const NO_RECORD = "No changes are recorded here. `handrail install` and `handrail exec` record them.";

/** `exec` names its record in this variable, for a `handrail` that its command starts. */
export const RECORD_VARIABLE = "HANDRAIL_RECORD";

/** The record that the options name, or the calling agent's own, or else the one that changed last. */
export async function chooseRecord(options: RecordOptions): Promise<ChosenRecord | null> {
  const here = await deskHere();
  const records = await here.guard.records();
  const isOpenChoice = !options.all && !options.turn;
  const named = await namedId(options, here, records);
  const wanted =
    named ?? (here.shell && isOpenChoice ? await onlyCandidate(here.shell, records) : records[0]?.id);
  if (wanted === undefined) return null;
  const id = heirOf(wanted, records);
  const record = records.find((each) => heirOf(each.id, records) === id);
  if (!record) return null;

  const workspace = options.all ? here.workspace : record.workspace;
  const desk = { ...here, workspace, guard: new GitCommitGuard(workspace, { id }) };
  const others = isOpenChoice && named === undefined && !options.json ? await otherAgents(desk) : [];
  const otherIds = records.map((other) => other.id).filter((other) => other !== id);
  return {
    desk,
    identity: { id, workspace, otherIds },
    heading: options.id === undefined || options.json ? choicesOf(record, others) : [`Record: ${id}`],
  };
}

async function namedId(
  { id, turn }: RecordOptions,
  { guard, shell }: Here,
  records: RecordSummary[],
): Promise<string | undefined> {
  const ids = [...new Set(records.flatMap((record) => [record.id, record.adoptedBy ?? record.id]))];
  // An agent may name itself before it has changed anything.
  if (id !== undefined && id !== shell?.id) return pickById("record", id, ids, (each) => each);
  if (turn) return (await guard.history({ all: true })).find((each) => each.turn === turn[0])?.id;
  return [shell?.id, process.env[RECORD_VARIABLE]].find((own) => own !== undefined && ids.includes(own));
}

/** Where a host does not say which conversation is calling, there must be no doubt about it. */
async function onlyCandidate(
  { host, id }: ShellAgent,
  records: RecordSummary[],
): Promise<string | undefined> {
  if (id !== undefined) return undefined;
  const candidates: RecordSummary[] = [];
  for (const record of records) {
    const known = await findAgent(record.id);
    if (!record.adoptedBy && (host === "mcp" || known?.host === host)) candidates.push(record);
  }
  if (candidates.length <= 1) return candidates[0]?.id;
  const choices = wordAgents(candidates).join("\n");
  throw new UsageError(`It is not known which of these agents you are. Name yours with --id:\n${choices}`);
}

function choicesOf(record: RecordSummary, others: RecordSummary[]): string[] {
  if (others.length === 0) return [];
  return [
    `Record: ${wordAgents([record]).join("").trim()}`,
    "Others, for --id ID or --all:",
    ...wordAgents(others),
  ];
}
