import type { Stash } from "../../log/entry.js";
import { contentKey, NO_FILE } from "../../log/version.js";
import { noteActivity, turnLogsOf } from "./credit.js";
import type { FileLog, Staging } from "./events.js";
import { judgeCheckout, type Look, type Reading } from "./look.js";

/** Notes who made the stash's new entries, and which turn dropped the missing ones. */
export function noteStashes(reading: Reading, stashes: Stash[], look: Look): void {
  const { stashers, files } = reading;
  const { author, steps } = judgeCheckout(reading, look);
  const isMeant = steps.some(({ command }) =>
    command === undefined ? !author.isUncertain : /\bstash\b/.test(command),
  );
  for (const { sha } of stashes.filter((stash) => !stashers.has(stash.sha))) {
    const isPersonal = look.seen.files.some(([path]) => holdsPersonsWork(files.get(path) as FileLog));
    stashers.set(sha, {
      author: isMeant ? author : look.person,
      after: reading.looks.at(-1) ?? 0,
      isPersonal,
    });
  }
  const shas = reading.stashes.map(({ sha }) => sha);
  const dropped = reading.stashes.flatMap((old, at) =>
    stashes.some(({ sha }) => sha === old.sha) ? [] : { ...old, below: shas.slice(at + 1) },
  );
  // A script may drop an entry, but not a command whose every write is known.
  const mayHaveDropped =
    author.kind === "agent" &&
    (isMeant || steps.some(({ writes }) => writes === "anything" || writes === "all"));
  for (const turn of mayHaveDropped && dropped.length > 0 ? turnLogsOf(reading, author) : []) {
    const isOwn = ({ sha }: Stash): boolean =>
      stashers.get(sha)?.author.claims.some((claim) => claim.turn === turn.turn) === true;
    turn.dropped.push(...dropped.filter((stash) => !isOwn(stash)));
    noteActivity(turn, author);
  }
  reading.stashes = stashes;
}

/** Whether the person may have written or staged anything in a file since it was last clean. */
function holdsPersonsWork({ events, stagings, now }: FileLog): boolean {
  const isWritten = events.slice(events.findLastIndex(({ type }) => type === "clean")).some((event) => {
    if (event.type === "assign") return !event.entry.to;
    if (event.type !== "change" || !event.disk) return event.type === "revert";
    const isCertain = event.author.kind === "agent" && !event.author.isPresumed && !event.parked;
    return !isCertain && contentKey(event.disk) !== contentKey(event.from ?? NO_FILE);
  });
  const isStaged = ({ author, to, heads }: Staging): boolean =>
    author.kind === "person" && to?.id !== heads[1]?.id && to?.id === now.index?.id;
  return isWritten || stagings.some(isStaged);
}
