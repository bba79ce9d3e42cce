import { delimiter } from "node:path";
import { here } from "../src/machines/here.js";
import { condaProgram } from "../src/machines/install.js";
import { testOn } from "../src/suite.js";

const GITS = [
  { name: "git 2.34", version: "2.34", config: "" },
  { name: "git 2.56 with reftable", version: "2.56", config: "[init]\ndefaultRefFormat = reftable\n" },
];

for (const { name, version, config } of GITS) {
  const prepare = async () =>
    here({
      PATH: `${await condaProgram("git", version)}${delimiter}${process.env.PATH}`,
      PLATFORM_GIT_CONFIG: config,
    });
  testOn(name, prepare, ["commits", "gitFeatures", "background", "commandLine"]);
}
