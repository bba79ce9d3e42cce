// Adds {{APP}} to the fixture: a small project with the kinds of files that agents read and edit.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const FILES = {
  ".gitignore": "build/\n.env\n*.db\n",
  ".env": "PORT=3000\nDEBUG=false\n",
  "README.md": "# App\n\nTODO: write this\n\n## Usage\n\nnpm start\n",
  "CHANGELOG.md": "# Changes\n\n## 1.0.0\n",
  "package.json": `${JSON.stringify(
    {
      name: "app",
      version: "1.0.0",
      scripts: {
        clean: "rm -rf build",
        stamp: "date > build/stamp",
        prebump: "cp package.json build/",
        bump: "sed -i s/1.0.0/1.0.1/",
      },
    },
    null,
    2,
  )}\n`,
  "config.yml": "name: app\nport: 3000\n",
  "data/users.csv": "id,name\n2,bob\n1,ann\n1,ann\n",
  "data/list.txt": "src/a.js\nsrc/b.js\n",
  "docs/guide.md": "# Guide\n\nfoo and bar\n",
  "docs/my notes.md": "foo\n",
  "logs/app.log": "INFO start\nERROR boom\nINFO stop\n",
  "logs/old.log": "INFO old\n",
  "src/a.js": 'import { b } from "./b.js";\n// TODO: foo\nexport function foo() {\n  console.log(b);\n}\n',
  "src/b.js": "export const b = 1;\n",
  "src/lib/util.js": "export const foo = () => 1;\n",
  "src/lib/util.js.orig": "old\n",
  "src/main.py": "import os\n\ndef foo():\n    return 1\n",
  "test/a.test.js": "// foo\n",
  "build/out.js": "// built\n",
  "scripts/bump.sh": '#!/bin/sh\nset -e\ncd "$(dirname "$0")/.."\necho "$1" > VERSION\n',
  "scripts/cat": '#!/usr/bin/perl\nopen my $f, ">", "from-cat";\n',
  "scripts/gen.py": 'open("generated.txt", "w").write("x")\n',
  "fix.patch": "--- a/src/b.js\n+++ b/src/b.js\n@@ -1 +1 @@\n-export const b = 1;\n+export const b = 2;\n",
  "stale.patch": "--- a/src/b.js\n+++ b/src/b.js\n@@ -1 +1 @@\n-export const b = 7;\n+export const b = 2;\n",
};

export function addApp({ paths, env }) {
  const cwd = path.join(paths.ROOT, "app");
  const run = (command) => execFileSync("sh", ["-c", command], { cwd, env, stdio: "pipe" });
  for (const [name, text] of Object.entries(FILES)) {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), text, { mode: name.startsWith("scripts/") ? 0o755 : 0o644 });
  }
  run("ln -s docs/guide.md guide && ln -s src/lib lib && mkdir empty && : > dev.db && tar czf docs.tgz docs");
  run("git init && git add -A && git commit -m first && git tag v1 && git remote add origin ../remote.git");
  run("echo more >> CHANGELOG.md && git commit -am second && echo mine >> README.md");
  paths.APP = cwd;
}
