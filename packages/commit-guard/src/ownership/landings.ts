import { type Content, sameContent } from "./content.js";
import { involvesAgent, type Owner } from "./line.js";
import { agentsVersion, change, ownersOf, type Weave } from "./weave.js";

/** One move of HEAD: the file just before it, and what HEAD then came to hold. */
export interface Landing {
  weave: Weave;
  head: Content | null;
}

/** One change of the working file. */
type Writing = [content: Content | null, by: Owner];

/** The landings from the latest that began at `head` on, if one of them may have taken lines of the agent's. */
export function landingsSince(landings: Landing[], head: Content | null): Landing[] {
  const start = landings.findLastIndex(({ weave }) => sameContent(weave.inHead, head));
  const since = start < 0 ? [] : landings.slice(start);
  return since.some(({ weave }) => [...ownersOf(weave)].some(involvesAgent)) ? since : [];
}

/** What a landing added to HEAD, with its owners. What the working file did not hold then counts as the person's. */
export function landed({ weave, head }: Landing): Weave {
  return change(weave, "onDisk", head, "person");
}

/** A weave's differences as changes by one owner after another. */
export function writingsOf(weave: Weave): Writing[] {
  const own = agentsVersion(weave);
  if (own === "conflict") return [[weave.onDisk, "shared"]];
  return [
    [own, "agent"],
    [weave.onDisk, ownersOf(weave).has("unknown") ? "unknown" : "person"],
  ];
}
