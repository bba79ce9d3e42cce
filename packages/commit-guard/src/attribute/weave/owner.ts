import { type Author, PERSON } from "../author.js";
import { before, inEffect, isBlank, type Removal, type Splice, type State } from "./line.js";
import { authorOfLayout, presentFormOf, variantsOf } from "./variants.js";

/** Whether a removal still stands. */
export function stands({ line, state }: Removal): boolean {
  return inEffect(line.state) === state;
}

/** The uncommitted lines that a splice has laid out anew, or else removed for good. Nobody misses a blank one. */
export function overwrittenBy(splice: Splice): Removal[] {
  return splice.removed.filter((removal) => {
    const { line, state } = removal;
    if (line.inHead) return false;
    const isCommitted = line.committed === state;
    // After a reset, a line whose new layout was committed can be uncommitted in every layout.
    if (splice.isLayout) return !isCommitted || !variantsOf(line).some(({ inHead }) => inHead);
    return !isCommitted && stands(removal) && !isBlank(line.text);
  });
}

/** Whose work a state is. */
export function ownerOf(state: State): Author {
  const splice = inEffect(state).by;
  if (!splice) return PERSON;
  const owner = splice.isLayout ? ownerOfLayout(splice) : (splice.owner ?? splice.author);
  return owner.kind === "nobody" ? PERSON : owner;
}

/** An uncommitted line stays with its owner. A committed one goes to whoever changed more than its layout, if anyone. */
function ownerOfLayout(splice: Splice): Author {
  const [source] = overwrittenBy(splice);
  if (source) return ownerOf(before(source.state));
  const removed = splice.added.flatMap(presentFormOf).find(({ state }) => !state.onDisk);
  if (removed && !inEffect(removed.state).by?.isLayout) return ownerOf(removed.state);
  return splice.owner ?? authorOfLayout(splice);
}
