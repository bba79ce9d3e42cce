// Builds the throwaway set of git checkouts that every case runs in.
//
//   {{ROOT}}                    the whole fixture; also HOME
//     repo/                     {{REPO}}: protected
//       vendor/lib/             its submodule, which counts as part of it
//       .worktrees/task/        {{WORKTREE}}: a linked worktree, not protected
//       third_party/tool/       {{NESTED}}: an independent repo, not protected
//       other-link              a symlink to {{OTHER}}
//     live/                     {{LIVE}}: protected; a linked worktree of {{OTHER}}
//     other/, repo-old/         {{OTHER}} and a second unprotected clone
//     plain/                    {{PLAIN}}: not a repo
//     link, "my link"           {{LINK}} and a second symlink to {{REPO}}
//     src-link                  a symlink to {{REPO}}/src
//     remote.git/, fix.patch    the origin (one commit ahead) and a mailbox patch
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const GLOBAL_CONFIG = String.raw`[user]
  name = Fixture
  email = fixture@example.invalid
[init]
  defaultBranch = main
[pull]
  rebase = false
[rebase]
  autoStash = true
[maintenance]
  auto = false
[alias]
  co = checkout
  sw = switch
  up = pull --ff-only
  discard = checkout --
  undo = reset
  unstage = restore --staged
  st = status --short
  lg = log --oneline --graph
  go = co
  jump = go
  s = st
  tidy = clean -fd
  nuke = !git reset --hard && git clean -fd
  hop = "!f() { git checkout \"$1\"; }; f"
  last = !git log -1 --stat
  refresh-repo = !git -C ~/repo pull
  refresh-other = !git -C ~/other pull
`;

function write(dir, files) {
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(dir, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }
}

/** Leaves a checkout with modified, untracked and ignored files, and nothing staged. */
function soil(dir) {
  write(dir, {
    "notes.txt": "notes, edited\n",
    "src/config.js": "export const debug = true;\n",
    "scratch.txt": "untracked\n",
    "src/draft.js": "// untracked\n",
    "build/out.js": "// ignored\n",
  });
}

/**
 * Builds a fresh fixture in a temp folder. Returns `paths` (by placeholder name),
 * `protectedRoots`, `submodule`, the `env` to run commands with, and `remove()`.
 */
export function buildFixture() {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "checkout-guard-")));
  const at = (name) => path.join(root, name);
  const paths = {
    ROOT: root,
    REPO: at("repo"),
    WORKTREE: at("repo/.worktrees/task"),
    NESTED: at("repo/third_party/tool"),
    LIVE: at("live"),
    OTHER: at("other"),
    PLAIN: at("plain"),
    LINK: at("link"),
  };
  const { REPO, WORKTREE, NESTED, LIVE, OTHER, PLAIN, LINK } = paths;
  const submodule = at("repo/vendor/lib");
  const env = {
    PATH: process.env.PATH,
    HOME: root,
    TMPDIR: at("tmp"),
    LC_ALL: "C",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CEILING_DIRECTORIES: path.dirname(root),
    GIT_ALLOW_PROTOCOL: "file",
    GIT_TEMPLATE_DIR: at("template"),
    GIT_TERMINAL_PROMPT: "0",
    GIT_EDITOR: "true",
    GIT_PAGER: "cat",
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
  };
  const git = (cwd, ...args) => execFileSync("git", args, { cwd, env, encoding: "utf8", stdio: "pipe" });
  const commit = (dir, message, files) => {
    write(dir, files);
    git(dir, "add", "--all");
    git(dir, "commit", "-m", message);
  };

  for (const name of ["tmp", "template"]) fs.mkdirSync(at(name));
  write(root, { ".gitconfig": GLOBAL_CONFIG });
  write(PLAIN, { "readme.txt": "not a repo\n" });

  // The library that becomes the submodule.
  git(root, "init", "lib");
  for (const n of [1, 2]) commit(at("lib"), `lib ${n}`, { "lib.js": `export const lib = ${n};\n` });

  // History: main has five commits; feature and the patch fork from the first, tagged v1.
  git(root, "init", REPO);
  git(REPO, "submodule", "add", at("lib"), "vendor/lib");
  commit(REPO, "first", {
    ".gitignore": "build/\n.worktrees/\nthird_party/\nother-link\n",
    "README.md": "# Fixture\n",
    "notes.txt": "notes\n",
    "docs/guide.md": "guide\n",
    "src/app.js": "export const version = 1;\n",
    "src/config.js": "export const debug = false;\n",
    "src/util.js": "export const util = 1;\n",
  });
  git(REPO, "tag", "v1");
  commit(REPO, "fix the title", { "README.md": "# Fixture, patched\n" });
  write(root, { "fix.patch": git(REPO, "format-patch", "-1", "--stdout") });
  git(REPO, "checkout", "-b", "feature", "v1");
  commit(REPO, "add a feature", { "src/util.js": "export const util = 2;\n", "src/feature.js": "// new\n" });
  git(REPO, "checkout", "-B", "main", "v1");
  for (const n of [2, 3, 4, 5, 6])
    commit(REPO, `version ${n}`, { "src/app.js": `export const version = ${n};\n` });

  // The remote keeps version 6; every checkout steps back to version 5 and gets a stash.
  git(root, "clone", "--bare", REPO, "remote.git");
  git(REPO, "remote", "add", "-f", "origin", at("remote.git"));
  git(REPO, "branch", "--set-upstream-to=origin/main");
  const clones = [OTHER, NESTED, at("repo-old")];
  for (const dir of clones) {
    git(root, "clone", "remote.git", dir);
    git(dir, "branch", "feature", "origin/feature");
  }
  for (const dir of [REPO, ...clones]) {
    git(dir, "reset", "--hard", "HEAD~1");
    write(dir, { "docs/guide.md": "guide, stashed\n" });
    git(dir, "stash");
  }

  git(REPO, "worktree", "add", "-b", "task", WORKTREE);
  git(OTHER, "worktree", "add", "-b", "live", LIVE);
  git(submodule, "checkout", "HEAD~1");
  git(REPO, "config", "alias.wipe", "reset --hard");
  git(REPO, "config", "alias.tidy", "clean -nd");
  for (const dir of [REPO, WORKTREE, LIVE, ...clones]) soil(dir);

  fs.symlinkSync(REPO, LINK);
  fs.symlinkSync(REPO, at("my link"));
  fs.symlinkSync(at("repo/src"), at("src-link"));
  fs.symlinkSync(OTHER, at("repo/other-link"));

  return {
    paths,
    protectedRoots: [REPO, LIVE],
    submodule,
    env,
    remove: () => fs.rmSync(root, { recursive: true, force: true }),
  };
}

/** Replaces each {{NAME}} in a case's `cwd` or `command` with that path of the fixture. */
export function fill(text, fixture) {
  return text.replace(/\{\{([A-Z]+)\}\}/g, (placeholder, name) => {
    if (!(name in fixture.paths)) throw new Error(`unknown placeholder ${placeholder}`);
    return fixture.paths[name];
  });
}
