import { SHARED_FILES, tagsIn, type World } from "./world.js";

const NOTES = "notes.txt";

/** Does what a person does between two of the agent's steps: writes a line, stages a file, or nothing. */
export function personActs(world: World): void {
  world.dice.pick([write, write, stage, () => {}])(world);
}

function write(world: World): void {
  const { repo, dice } = world;
  const file = dice.pick([...SHARED_FILES, NOTES]);
  const lines = repo.exists(file) ? repo.read(file).split("\n") : [""];
  const tag = world.tag("PERSON");
  repo.write({ [file]: lines.toSpliced(dice.below(lines.length), 0, tag).join("\n") });
  world.personLines.add(tag);
}

function stage({ repo, dice, stagedLines }: World): void {
  const file = dice.pick(SHARED_FILES);
  repo.git("add", "--", file);
  for (const tag of tagsIn(repo.read(file), "PERSON")) stagedLines.add(tag);
}
