import { type Clash, describe, groupsOf } from "../clash.js";
import { before, inEffect, isBlank, type Line, type Splice } from "../weave/line.js";
import { isLaidOut, presentFormOf } from "../weave/variants.js";
import { compose, FACET_NAMES, type Weave } from "../weave/weave.js";
import type { Choice, Ways } from "./ways.js";

/** Finds what conflicts with later changes, and closes the ways of those lines. */
export function closeClashing(weave: Weave, ways: Ways, choice: Choice): Clash[] {
  const { open } = ways;
  const clashes = findClashes(weave, ways, choice);
  for (const { lines = [...open.keys()] } of clashes) for (const line of lines) open.delete(line);

  const leaving = new Set([...open.keys()].filter(isLaidOut).flatMap(presentFormOf));
  const isOnDisk = (line: Line): boolean =>
    !leaving.has(line) && (open.get(line)?.target ?? line.state).onDisk;
  if (open.size === 0 || compose(weave, isOnDisk) !== undefined) return clashes;
  // Somebody has written in a file that would go, so only the turn's lines can.
  const stays = weave.kind.some((line) => line.state.onDisk && !isOnDisk(line));
  const theirs = weave.lines.filter((line) => line.state.onDisk && isOnDisk(line)).map(({ text }) => text);
  for (const facet of FACET_NAMES)
    for (const line of facet === "lines" ? [] : weave[facet]) open.delete(line);
  if (compose(weave, isOnDisk) === undefined) open.clear();
  return clashes.length > 0 ? clashes : [{ kind: "file", ours: [], theirs: stays ? theirs : [] }];
}

function findClashes(weave: Weave, { open, buried, torn }: Ways, { isChosen }: Choice): Clash[] {
  if (buried.size + torn.size === 0) return [];
  const [revives, keeps] = [new Set<Splice | undefined>(), new Set<Splice | undefined>()];
  for (const [{ state }, { target, passed }] of open)
    if (target.onDisk !== state.onDisk) (target.onDisk ? revives : keeps).add(passed.at(-1)?.by);
  const contested = new Set(torn);
  for (const [line, { passed }] of buried) {
    const [later, own] = [inEffect(line.state).by, passed.at(-1)?.by];
    if (line.state.onDisk || !own || !later || later.restored > 0 || isBlank(line.text)) continue;
    // To bring back what a line replaced, where somebody has since deleted that line, would revert their deletion.
    if (later.born > 0 || (revives.has(own) && !keeps.has(own))) contested.add(line);
  }
  const remaker = weave.kind.find((line) => buried.has(line) && line.state.onDisk)?.state.by?.author;
  const isRemade =
    remaker && open.size > 0 && weave.splices.some(({ author, born }) => author === remaker && born > 0);
  const isProperty = [...weave.kind, ...weave.name].some((line) => contested.has(line));
  if (isRemade || isProperty || (contested.size > 0 && !weave.onDisk?.bytes))
    return [{ kind: "file", ours: [], theirs: [] }];
  const overwriters = new Set([...contested].map(({ state }) => inEffect(state).by));
  for (const line of weave.lines) {
    const state = inEffect(line.state);
    if (overwriters.has(state.onDisk ? state.by : before(state).by) && !open.has(line)) contested.add(line);
  }
  return groupsOf(weave.lines, contested).map((lines) => describe(lines, isChosen));
}
