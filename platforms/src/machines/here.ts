import { join } from "node:path";
import { runProgram, tmpWorkspace } from "@handrail/testkit";
import { LIFE_MS, type Machine } from "../suite.js";

/** The machine that runs the tests, with these variables set. */
export function here(env: NodeJS.ProcessEnv = {}): Machine {
  const folder = tmpWorkspace("machine");
  const { PATHEXT, ComSpec, ProgramFiles } = process.env;
  const options = { env: { PATHEXT, ComSpec, ProgramFiles, ...env }, lifeMs: LIFE_MS };
  return {
    folder,
    runNode: (file, args) => runProgram(process.execPath, [join(folder, file), ...args], options),
  };
}
