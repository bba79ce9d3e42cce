// Inside the walk a path has Git Bash's form, `/c/Users/me`, so that one root and one separator serve everywhere.

/** Holds the network shares, `\\server\share`, beside the drives. */
const SHARES = "/unc";

/** A path as Windows, Git Bash, Cygwin or WSL may spell it, in the walk's form. `temp` is what Git Bash shows as `/tmp`. */
export function fromWindows(path: string, temp?: string): string {
  const slashed = path
    .replaceAll("\\", "/")
    .replace(/^\/\/[?.]\/(UNC\/)?/i, (_, share?: string) => (share ? "//" : ""))
    .replace(/^\/\/(?=[^/]+\/[^/])/, `${SHARES}/`)
    .replace(
      /^(?:([a-z]):|(?:\/cygdrive|\/mnt)?\/([a-z]))(?=\/|$)/i,
      (_, a = "", b = "") => `/${(a + b).toLowerCase()}`,
    );
  return temp === undefined ? slashed : slashed.replace(/^\/tmp(?=\/|$)/, () => fromWindows(temp));
}

/** A path in the walk's form as Windows spells it. Undefined if it lies on no drive and no share. */
export function toWindows(path: string): string | undefined {
  const [, drive, rest] = /^\/([a-z])(?:\/(.*))?$/is.exec(path) ?? [];
  if (drive) return `${drive.toUpperCase()}:\\${(rest ?? "").replaceAll("/", "\\")}`;
  return /^\/unc\/[^/]+\/[^/]/.test(path)
    ? `\\${path.slice(SHARES.length).replaceAll("/", "\\")}`
    : undefined;
}

/** Whether a path is a folder only in the walk: what lies above a share. */
export function isAboveShare(path: string): boolean {
  return /^\/unc(\/[^/]+)?$/.test(path);
}

/** An environment of Windows as Git Bash shows it: names in upper case too, and with a home. */
export function asInGitBash(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const upper = Object.fromEntries(Object.entries(env).map(([name, value]) => [name.toUpperCase(), value]));
  const home = upper.HOME ?? upper.USERPROFILE;
  const path = upper.PATH?.split(";").map((folder) => fromWindows(folder));
  return { ...env, ...upper, HOME: home && fromWindows(home), PATH: path?.join(":") };
}
