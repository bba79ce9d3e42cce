import { GitCommitGuard } from "@handrail/commit-guard";
import { wasKilled } from "./kill.js";
import type { AgentLine } from "./world/account.js";
import { LAYOUTS, laidOut, NOTES, SHARED_FILES, statement, statementsIn, tagsIn } from "./world/text.js";
import type { World } from "./world/world.js";

/** What is going on while the person acts. */
export interface Occasion {
  during: keyof typeof HABITS;
  /** A writer that stands still meanwhile, so that its files can be touched too. */
  waiting?: string;
  /** The line that its step writes. */
  line?: AgentLine;
}

type Deed = (world: World, occasion: Occasion) => boolean | Promise<boolean>;

/** Each says whether it could be done now. */
const DEEDS = {
  save: (world) => write(world, world.dice.pick([...world.freeFiles(), NOTES])),
  "reported save": reportedSave,
  "format on save": format,
  stage: (world, { waiting }) => stage(world, world.dice.pick(world.freeFiles(waiting))),
  commit,
  stash: (world) => world.freeFiles().length === SHARED_FILES.length && stash(world),
  pop,
  "stash and pop": (world, { waiting }) =>
    world.freeFiles(waiting).length === SHARED_FILES.length && stash(world) && pop(world),
} satisfies Record<string, Deed>;

type DeedName = keyof typeof DEEDS;

const SAVES = ["save", "save", "reported save"] as const;
const GIT = ["stage", "commit", "stash and pop"] as const;
const ANYTHING = [...SAVES, ...SAVES, ...GIT, "format on save", "stash", "stash"] as const;

/** What the person does when. What is missing is what Handrail does not promise to tell from an agent's work. */
const HABITS = {
  "a pause": ANYTHING,
  "a read": ANYTHING,
  "a check": ANYTHING,
  "a named edit": ANYTHING,
  "an unknown command": ["reported save", "reported save", "commit", "stash and pop"],
  "a commit": SAVES,
  "a crash's aftermath": [...SAVES, "stage"],
} as const;

/** Does one thing that a person does beside an agent, or nothing if it cannot be done now. */
export async function personActs(world: World, occasion: Occasion): Promise<void> {
  const habits: readonly [DeedName, ...DeedName[]] = HABITS[occasion.during];
  const pops = world.isStashed && habits.includes("stash") && world.dice.below(2) === 0;
  await personDoes(world, pops ? "pop" : world.dice.pick(habits), occasion);
}

export async function personDoes(world: World, deed: DeedName, occasion: Occasion): Promise<void> {
  if (!(await DEEDS[deed](world, occasion))) return;
  world.deeds.push([deed, occasion.during]);
  world.story.push(`  person: ${deed}, during ${occasion.during}`);
}

/** Adds a line anywhere in a file. */
export function write(world: World, file: string): boolean {
  const { repo, dice, account } = world;
  const lines = repo.exists(file) ? statementsIn(repo.read(file)) : [];
  const tag = world.tag("PERSON");
  repo.write({ [file]: lines.toSpliced(dice.below(lines.length + 1), 0, `${statement(tag)}\n`).join("") });
  account.person.written.add(tag);
  world.story.push(`  person: ${tag} in ${file}`);
  return true;
}

/** The VS Code extension tells what the file held before. Vim's one line does not. */
async function reportedSave(world: World, { waiting, line }: Occasion): Promise<boolean> {
  const { repo, dice, busy } = world;
  const file = dice.pick([...world.freeFiles(waiting), NOTES]);
  const former = repo.exists(file) ? repo.read(file) : "";
  write(world, file);
  busy.set("person", [file]);
  if (dice.below(4) > 0) await new GitCommitGuard(repo.dir).saved(file, repo.read(file), { former });
  else {
    if (line?.file === file) line.isShadowed = true;
    wasKilled(await world.start("handrail", ["saved", file]).finished);
  }
  return busy.delete("person");
}

function format(world: World): boolean {
  const file = world.dice.pick(world.freeFiles());
  if (file === undefined) return false;
  world.repo.write({ [file]: laidOut(world.repo.read(file), world.dice.pick(LAYOUTS)) });
  world.account.formatted.add(file);
  world.story.push(`  person: formats ${file}`);
  return true;
}

export function stage(world: World, file: string | undefined): boolean {
  const { repo, account } = world;
  if (file === undefined) return false;
  git(world, "add", "--", file);
  const text = repo.read(file);
  for (const line of account.lines)
    if (line.file === file) line.isStagedAway = line.mustReturn === true && !text.includes(line.tag);
  for (const tag of tagsIn(text, "PERSON")) account.person.staged.add(tag);
  return true;
}

/** Commits a whole file as it is, with whatever the agents have written there. */
function commit(world: World, { waiting }: Occasion): boolean {
  const { repo, dice, account } = world;
  const file = dice.pick(world.freeFiles(waiting));
  if (file === undefined) return false;
  git(world, "commit", "-q", "--allow-empty", "-m", "Work of the person", "--", file);
  account.beginCommit((line) => line.file === file);
  for (const tag of tagsIn(repo.read(file), "PERSON")) {
    account.person.staged.add(tag);
    account.person.committed.add(tag);
  }
  return true;
}

function stash(world: World): boolean {
  world.isStashed = git(world, "stash").startsWith("Saved");
  return world.isStashed;
}

function pop(world: World): boolean {
  if (!world.isStashed) return false;
  git(world, "stash", "pop", "-q", "--index");
  world.isStashed = false;
  return true;
}

function git({ repo, story }: World, ...args: string[]): string {
  story.push(`  person: git ${args.join(" ")}`);
  return repo.git(...args);
}
