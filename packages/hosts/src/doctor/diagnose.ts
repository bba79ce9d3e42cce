import { messageOf, realPath } from "@handrail/basics";
import { SpawnGitRunner } from "@handrail/git-runner";
import { checkoutsBelow, MAX_CHECKOUTS_BELOW, workspacesOfProject } from "../hook/workspaces.js";
import { HOSTS } from "../hosts/hosts.js";
import { checkHost, type HostReport } from "./check-host.js";

/** What `diagnose` found. Its own `problems` are those of git and of the folder. */
export interface Diagnosis {
  gitVersion: string | null;
  problems: string[];
  hosts: HostReport[];
}

const OLDEST_GIT = "2.34";

/** Says for each host whether our hooks are installed, can start, are trusted and have fired. It changes nothing. */
export async function diagnose({
  cwd = process.cwd(),
  env = process.env,
}: {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
} = {}): Promise<Diagnosis> {
  const here = await realPath(cwd);
  const [git, ofFolder, hosts] = await Promise.all([
    checkGit(here, env),
    checkFolder(here),
    Promise.all(Object.values(HOSTS).map((host) => checkHost(host, here, env))),
  ]);
  return { gitVersion: git.version, problems: [...git.problems, ...ofFolder], hosts };
}

async function checkGit(cwd: string, env: NodeJS.ProcessEnv) {
  const git = new SpawnGitRunner(cwd, { env });
  let version: string | null = null;
  try {
    version = /\d+(\.\d+)+/.exec((await git.run(["version"])).stdout)?.[0] ?? "0";
    // This fails for a checkout that git refuses, such as another user's.
    await git.repo();
    const isOld = version.localeCompare(OLDEST_GIT, "en", { numeric: true }) < 0;
    return {
      version,
      problems: isOld ? [`git ${version} is too old. Handrail needs ${OLDEST_GIT} or later.`] : [],
    };
  } catch (error) {
    return { version, problems: [messageOf(error)] };
  }
}

async function checkFolder(cwd: string): Promise<string[]> {
  if ((await workspacesOfProject(cwd)).length > 0) return [];
  const isAboveMany = (await checkoutsBelow(cwd)).length > MAX_CHECKOUTS_BELOW;
  const place = isAboveMany ? `above more than ${MAX_CHECKOUTS_BELOW} checkouts` : "in no git checkout";
  return [`${cwd} is ${place}. An agent's command is recorded only in a checkout that it names or enters.`];
}
