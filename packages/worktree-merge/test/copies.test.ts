import { SpawnGitRunner } from "@handrail/git-runner";
import { tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { findCopies, pairRenames, splitLines } from "../src/index.js";

const lines = (text = "") => splitLines(Buffer.from(text));

/** The person has `theirs` in a, on top of `base`. The agent adds `added` to b. */
async function isCopy({
  theirs,
  added,
  base = "",
  isNew = true,
  taken = "",
  isGone = false,
  repo = undefined,
}) {
  const git = async (args, options) =>
    (await new SpawnGitRunner(repo.dir).run(args, { ...options, encoding: "buffer" })).stdout;
  const original = {
    path: "a",
    key: base + theirs,
    lines: lines(base + theirs),
    others: lines(base),
    taken: lines(taken),
    isGone,
  };
  const suspect = { path: "b", key: added, isNew, added: lines(added) };
  return (await findCopies({ git, head: repo?.head() ?? null }, [suspect], [original])).length > 0;
}

const CODE = Array.from({ length: 20 }, (_, n) => `charge(customer${n}, invoice)\n`).join("");

test.each([
  ["a shell script", '#!/bin/bash\nset -euo pipefail\ncd "$(dirname "$0")"\nX\n'],
  [
    "Go",
    'package main\n\nimport (\n\t"fmt"\n\t"strconv"\n)\n\nfunc main() {\n\tif err != nil {\n\t\tlog.Fatal(err)\n\t}\n\tX\n}\n',
  ],
  [
    "Python",
    'import numpy as np\nfrom pathlib import Path\nlogger = logging.getLogger(__name__)\ndef main():\n    X\nif __name__ == "__main__":\n    main()\n',
  ],
  [
    "Java",
    "package com.acme.shop;\nimport java.util.List;\npublic class Main {\n  public static void main(String[] args) {\n X\n }\n}\n",
  ],
  ["C", "#include <stdlib.h>\nint main(int argc, char **argv) {\n X\n return 0;\n}\n"],
  [
    "Rust",
    "use serde::{Deserialize, Serialize};\n#[derive(Debug, Clone)]\nfn main() -> Result<(), Box<dyn Error>> {\n X\n Ok(())\n}\n",
  ],
  [
    "a JavaScript test",
    '"use strict";\nimport { vi } from "vitest";\nconst chalk = require("chalk");\nbeforeEach(async () => {\n X\n});\n',
  ],
  [
    "HTML",
    '<!DOCTYPE html>\n<html lang="en">\n<meta charset="UTF-8">\n<meta name="viewport" content="width=device-width, initial-scale=1.0">\nX\n</html>\n',
  ],
  [
    "a workflow",
    "on: [push, pull_request]\njobs:\n  build:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: actions/checkout@v4\n      - X\n",
  ],
])("two files that share the boilerplate of %s are no copy, but the same files are", async (_, frame) => {
  const theirs = frame.replace("X", "greet(visitor)");
  expect(await isCopy({ theirs, added: frame.replace("X", "count(sheep)") })).toBe(false);
  expect(await isCopy({ theirs, added: `${theirs}count(sheep)\n` })).toBe(true);
});

test.each(["import os\n", "checkAuth(user);\n", "token = fetchToken()\n", "password: string;\n"])(
  "both add %j to a file of their own",
  async (line) => {
    expect(await isCopy({ base: CODE, theirs: line, added: line, isNew: false })).toBe(false);
  },
);

test.each([
  'const password = "hunter2";\n',
  "DB_PASSWORD=test\n",
  "  api_key: swordfish\n",
  'connect("sk-live-4eC39HqLyjWDarjtT1zdp7dc")\n',
  'import "https://me:hunter2@example.invalid/lib.js";\n',
])("the secret %j is caught among other lines, in a file that exists", async (secret) => {
  expect(
    await isCopy({ base: CODE, theirs: secret, added: `refund()\n\t${secret}retry()\n`, isNew: false }),
  ).toBe(true);
});

test("a short line is caught when the agent moved it, and so is a file of boilerplate", async () => {
  const line = "checkAuth(user);\n";
  expect(await isCopy({ base: CODE, theirs: line, added: line, taken: line, isNew: false })).toBe(true);
  expect(await isCopy({ theirs: "import os\n", added: "import os\n" })).toBe(false);
  expect(await isCopy({ theirs: "import os\n", added: "import os\n", isGone: true })).toBe(true);
});

test("lines that the repository has committed anywhere are not distinctive", async () => {
  const header = "// Copyright Acme Widgets. Ask legal before you ship this.\nregisterWidget(café);\n";
  const repo = tmpRepo({ "deep/old.js": header });
  repo.git("config", "grep.lineNumber", "true");
  const files = { theirs: `${header}spin();\n`, added: `${header}fold();\n` };
  expect(await isCopy(files)).toBe(true);
  expect(await isCopy({ ...files, repo })).toBe(false);
  expect(await isCopy({ ...files, added: `${files.theirs}fold();\n`, repo })).toBe(true);
});

test("renames pair equal files first, then those that are half alike, and prefer a kept name", () => {
  const files = (contents) =>
    Object.entries(contents).map(([path, text]) => ({ path, content: Buffer.from(text) }));
  const deleted = files({
    "x/a": "same\n",
    "x/b": "same\n",
    code: CODE,
    other: "one\ntwo\nthree\n",
    empty: "",
  });
  const added = files({
    "y/b": "same\n",
    "y/a": "same\n",
    moved: `${CODE}more\n`,
    new: "one\nfour\nfive\n",
    void: "",
  });
  expect(Object.fromEntries(pairRenames(deleted, added))).toEqual({
    "x/a": "y/a",
    "x/b": "y/b",
    code: "moved",
  });
});
