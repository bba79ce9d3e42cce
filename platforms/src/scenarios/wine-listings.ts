import assert from "node:assert/strict";
import { runRepairLoop } from "@handrail/repair-launcher";
import { endDaemon } from "./processes.js";
import { assertStatus, folder, type Scenarios } from "./scene.js";

/** For Wine, whose stand-in for PowerShell can be made to misbehave. */
export const wineListings: Scenarios = {
  async "an empty listing still ends the tree, unverified"() {
    process.env.STAND_IN = "empty";
    assert.equal(await endDaemon("aborted"), "unverified");
  },
  async "so does a failing one"() {
    process.env.STAND_IN = "fail";
    assert.equal(await endDaemon("aborted"), "unverified");
  },
  async "a leftover is ended when each listing takes 4.5 s"() {
    process.env.STAND_IN = "4500";
    assert.equal(await endDaemon("exited"), "verified");
  },
  async "and a passing gate passes"() {
    process.env.STAND_IN = "4500";
    assertStatus(await runRepairLoop({ cwd: folder(), gate: "exit 0", repair: "exit 0" }), "passed");
  },
};
