import { rmSync } from "node:fs";
import { join } from "node:path";
import { Repo, tmpWorkspace } from "@handrail/testkit";

/** Three consecutive commits: `first` follows `base`, and `second` follows `first`. */
export interface Deal {
  base: string;
  first: string;
  second: string;
}

/** What git is asked: to make a commit's change on another commit, or to take it back there. */
export interface Question {
  verb: "cherry-pick" | "revert";
  commit: string;
  onto: string;
}

/** A scratch clone, on which commits are laid out as uncommitted work. The source is only read. */
export class Table extends Repo {
  readonly #index = join(tmpWorkspace("index"), "index");

  constructor(source: string) {
    super(tmpWorkspace("replay"));
    this.git("clone", "-q", "--shared", "--no-checkout", source, ".");
  }

  /** The latest deals on HEAD's line of first parents, the oldest first. */
  deals(count: number): Deal[] {
    const commits = this.git("rev-list", "--first-parent", "--reverse", `--max-count=${count + 2}`, "HEAD")
      .trim()
      .split("\n");
    if (commits.length < 3)
      throw new RangeError(`A replay needs three commits, and HEAD has ${commits.length}.`);
    return commits.slice(2).map((second, index) => ({
      base: commits[index] as string,
      first: commits[index + 1] as string,
      second,
    }));
  }

  /** A clean checkout of a commit, of which Handrail knows nothing. */
  reset(commit: string): void {
    rmSync(this.path(".git/handrail"), { recursive: true, force: true });
    this.git("checkout", "-q", "--force", "--detach", commit);
    this.git("clean", "-qffdx");
  }

  /** Changes the files from one commit's to another's, as an editor would: neither HEAD nor the index moves. */
  edit(from: string, to: string): void {
    this.#aside(`git read-tree ${from} && git update-index -q --refresh; git read-tree -m -u ${from} ${to}`);
  }

  /** The id of the tree that the files on disk make. */
  treeOnDisk(): string {
    return this.#aside("git read-tree HEAD && git add --all --force && git write-tree");
  }

  treeOf(commit: string): string {
    return this.git("rev-parse", `${commit}^{tree}`).trim();
  }

  /** The tree that git's own cherry-pick or revert gives, or null for a conflict. */
  gitsAnswer({ verb, commit, onto }: Question): string | null {
    this.reset(onto);
    const tree = this.sh(
      `if git ${verb} -n -m 1 ${commit} >/dev/null; then git write-tree; else test -n "$(git ls-files -u)"; fi`,
    );
    this.git(verb, "--quit");
    return tree.trim() || null;
  }

  /** For each word of the changed lines, how many more of it the second tree has. A move or a new layout gives 0. */
  balance(from: string, to: string): Map<string, number> {
    const counts = new Map<string, number>();
    const marks = ["--output-indicator-new=>", "--output-indicator-old=<"];
    for (const line of this.git("diff-tree", "-r", "-U0", ...marks, from, to).split("\n")) {
      if (!/^[<>]/.test(line)) continue;
      for (const word of line.match(/[\p{L}\p{N}_]+/gu) ?? [])
        counts.set(word, (counts.get(word) ?? 0) + (line.startsWith(">") ? 1 : -1));
    }
    return counts;
  }

  #aside(commands: string): string {
    return this.sh(`export GIT_INDEX_FILE='${this.#index}'; ${commands}`).trim();
  }
}
