import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { GitCommitGuard } from "@handrail/commit-guard";
import type { Account } from "../world/account.js";
import { NOTES, SHARED_FILES, scrapsIn, tagsIn } from "../world/text.js";
import type { World } from "../world/world.js";

/** Checks that the working files, the index and the branches hold each line that they must, and no other. */
export function checkLines(world: World): void {
  const { repo, account } = world;
  const { written, staged, committed } = account.person;
  const made = repo.exists("made") ? readdirSync(repo.path("made")).map((name) => `made/${name}`) : [];
  const files = [...SHARED_FILES, NOTES, ...made].filter((file) => file.endsWith(".js") && repo.exists(file));
  const texts = {
    onDisk: files.map((file) => repo.read(file)).join(""),
    inIndex: repo.git("grep", "-h", "--cached", ""),
    inHead: repo.git("grep", "-h", "", "HEAD"),
  };
  assertJust(tagsIn(texts.onDisk, "PERSON"), written, "The person's lines on disk");
  assertJust(tagsIn(texts.inIndex, "PERSON"), staged, "The person's lines in the index");
  assertJust(tagsIn(texts.inHead, "PERSON"), committed, "The person's lines in HEAD");
  assert.equal(repo.git("ls-files", NOTES), "", "The person's own file has been added");
  const onBranches = new Set(tagsIn(repo.git("log", "--branches", "--patch"), "PERSON"));
  assertJust([...onBranches], committed, "The person's lines on branches");
  for (const [place, text] of Object.entries(texts))
    assert.equal(scrapsIn(text), "", `A statement is torn (${place}): ${JSON.stringify(scrapsIn(text))}`);

  for (const place of ["onDisk", "inHead"] as const) {
    const found = tagsIn(texts[place], "AGENT");
    for (const line of account.lines)
      if (line[place] === "maybe") line[place] = found.includes(line.tag) ? "yes" : "no";
    const expected = account.lines.flatMap((line) => (line[place] === "yes" ? [line.tag] : []));
    assertJust(found, expected, `The agents' lines (${place})`);
  }
}

/** Checks what a commit of every agent's work would hold: each of their finished lines, and nothing of the person's. */
export async function checkOwners({ repo, account }: World): Promise<void> {
  const { patch, conflictLines } = await new GitCommitGuard(repo.dir).changes({ all: true });
  assertExcused(account, conflictLines);
  const [added = "", removed = ""] = [/^\+.*/gm, /^-.*/gm].map((sign) => patch.match(sign)?.join("\n"));
  // A formatter's change of a committed line shows on both sides.
  assertJust(tagsIn(added, "PERSON"), tagsIn(removed, "PERSON"), "The person's lines in the agents' diff");
  const finished = account
    .uncommitted()
    .flatMap(({ tag, file }) => (conflictLines.some(({ path }) => path === file) ? [] : [tag]));
  assertHolds(added, finished, "The agents' diff lacks their lines");
}

/** After a commit, the index must not be about to revert it. */
export function checkIndexFollows({ repo, account }: World): void {
  const kept = account.lines.filter(({ onDisk, inHead }) => onDisk === "yes" && inHead === "yes");
  const tags = kept.flatMap(({ tag, isStagedAway }) => (isStagedAway ? [] : [tag]));
  assertHolds(repo.git("grep", "-h", "--cached", ""), tags, "The index would revert the agents' lines");
}

export function assertExcused(account: Account, conflicts: { path: string; reason: string }[]): void {
  const needless = conflicts.filter((conflict) => !account.excuses(conflict));
  assert.ok(needless.length === 0, `Needless conflicts: ${JSON.stringify(needless)}`);
}

export function assertHolds(text: string, tags: Iterable<string>, what: string): void {
  const missing = [...tags].filter((tag) => !text.includes(tag));
  assert.ok(missing.length === 0, `${what}: ${missing.join(", ")}`);
}

/** Each expected tag is found once, and nothing else is. */
function assertJust(found: string[], expected: Iterable<string>, what: string): void {
  const missing = new Set(expected);
  const extra = found.filter((tag) => !missing.delete(tag));
  assert.ok(
    missing.size + extra.length === 0,
    `${what} are wrong. Missing: [${[...missing]}]. Extra: [${extra}].`,
  );
}
