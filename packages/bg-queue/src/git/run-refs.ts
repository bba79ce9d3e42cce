import { type Report, VERSION } from "../job.js";
import type { Git } from "./git.js";

const PUSH = ["push", "--quiet", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];
const FETCH = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"];

const OUR_IDENTITY = {
  GIT_AUTHOR_NAME: "Handrail",
  GIT_AUTHOR_EMAIL: "handrail@localhost",
  GIT_COMMITTER_NAME: "Handrail",
  GIT_COMMITTER_EMAIL: "handrail@localhost",
};

/** One run's private refs on the remote: its starting commit, and a report for each attempt. No clone fetches them. */
export class RunRefs {
  readonly #git: Git;
  readonly #url: string;
  readonly #start: string;
  /** Where the refs are, ending in a slash. */
  readonly folder: string;

  constructor(git: Git, url: string, runId: string) {
    this.#git = git;
    this.#url = url;
    this.folder = `refs/handrail/queue/${runId}/`;
    this.#start = `${this.folder}start`;
  }

  /** Opens the run to workers. */
  async pushStart(commit: string, signal?: AbortSignal): Promise<void> {
    await this.#git([...PUSH, "--", this.#url, `+${commit}:${this.#start}`], { signal });
  }

  /** Pushes an attempt's work. Fails if the start ref has gone, since nobody would then fetch or delete the report. */
  async pushReport(report: Report): Promise<void> {
    const { start, work, strays } = report;
    const parents = [work, strays].flatMap((id) => (id ? ["-p", id] : []));
    const options = { input: `${JSON.stringify(report)}\n`, env: OUR_IDENTITY };
    const commit = await this.#git(["commit-tree", "--no-gpg-sign", ...parents, `${work}^{tree}`], options);
    const lease = `--force-with-lease=${this.#start}:${start}`;
    const specs = [`${start}:${this.#start}`, `+${commit}:${this.folder}report-${commit}`];
    await this.#git([...PUSH, "--atomic", lease, "--", this.#url, ...specs]);
  }

  /** The run's refs, with their commits. */
  async list(signal?: AbortSignal): Promise<Map<string, string>> {
    const lines = await this.#git(["ls-remote", "--refs", "--", this.#url, `${this.folder}*`], { signal });
    const pairs = lines.split("\n").map((line) => line.split("\t"));
    return new Map(pairs.flatMap(([id = "", ref = ""]) => (ref.startsWith(this.folder) ? [[ref, id]] : [])));
  }

  /** Whether the run's own side still waits for work from this commit. */
  isOpen(refs: Map<string, string>, start: string): boolean {
    return refs.get(this.#start) === start;
  }

  /** Fetches the commits of `refs`, and makes no ref for them. Gives the reports of the job that began at `start`. */
  async fetch(refs: Map<string, string>, start: string, signal?: AbortSignal): Promise<Report[]> {
    if (refs.size === 0) return [];
    await this.#git([...FETCH, "--no-auto-gc", "--", this.#url, ...refs.keys()], { signal });
    const reports: Report[] = [];
    for (const [ref, id] of refs) {
      if (ref === this.#start) continue;
      const commit = await this.#git(["cat-file", "commit", id]);
      reports.push(JSON.parse(commit.slice(commit.indexOf("\n\n"))) as Report);
    }
    return reports.filter((report) => report.version === VERSION && report.start === start);
  }

  /** Removes these refs from the remote. */
  async delete(refs: Map<string, string>): Promise<void> {
    if (refs.size > 0) await this.#git([...PUSH, "--delete", "--", this.#url, ...refs.keys()]);
  }

  /** Takes back the start ref of a run that did not start. */
  deleteStart(): Promise<void> {
    return this.delete(new Map([[this.#start, ""]]));
  }
}
