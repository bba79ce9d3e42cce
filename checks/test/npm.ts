import { runProgram } from "@handrail/testkit";
import { expect } from "vitest";

export const INSTALL_LIFE_MS = 900_000;

/** Runs a program that must succeed, and returns its output. */
export async function succeed(file: string, args: string[], cwd: string, env = {}): Promise<string> {
  const { exitCode, stdout, stderr } = await runProgram(file, args, { cwd, env, lifeMs: INSTALL_LIFE_MS });
  expect(exitCode, `${file} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

/** Runs npm or npx with the machine's registry settings and cache, but not as a part of this repository's script. */
export function npm(file: "npm" | "npx", args: string[], cwd: string): Promise<string> {
  const network = Object.entries(process.env).filter(([name]) =>
    /^(npm_config_(registry|cache|userconfig|cafile)|NODE_EXTRA_CA_CERTS|(https?|no)_proxy)$/i.test(name),
  );
  const quiet = { npm_config_prefer_offline: "true", npm_config_audit: "false", npm_config_fund: "false" };
  return succeed(file, args, cwd, {
    ...Object.fromEntries(network),
    ...quiet,
    HOME: process.env.TESTKIT_REAL_HOME,
  });
}
