import { type Author, PERSON } from "../author.js";
import { before, inEffect, type Removal, type Splice, type State } from "./line.js";

/** Whether a removal still stands. */
export function stands({ line, state }: Removal): boolean {
  return inEffect(line.state) === state;
}

/** The uncommitted lines that a splice has removed for good. Nobody misses a blank one. */
export function overwrittenBy(splice: Splice): Removal[] {
  return splice.removed.filter((removal) => {
    const { line, state } = removal;
    return (
      !line.inHead &&
      line.committed !== state &&
      stands(removal) &&
      (splice.isLayout || line.text.trim() !== "")
    );
  });
}

/** Whose work a state is. A change of layout leaves an uncommitted line with its owner. */
export function ownerOf(state: State): Author {
  const splice = inEffect(state).by;
  if (!splice) return PERSON;
  if (splice.isLayout) {
    const [source] = overwrittenBy(splice);
    if (source) return ownerOf(before(source.state));
    if (splice.replacedBy && stands(splice.replacedBy)) return ownerOf(splice.replacedBy.state);
  }
  const owner = splice.owner ?? splice.author;
  return owner.kind === "nobody" ? PERSON : owner;
}
