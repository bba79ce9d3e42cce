import { relative } from "node:path";
import { cleanEnv, tmpRepo, tmpWorkspace } from "@handrail/testkit";
import { expect, test } from "vitest";
import { commandFolders, commandWrites, type WritesOptions } from "../src/index.js";

const scripts = {
  test: "vitest run",
  "test:update": "npm test -- -u",
  lint: "eslint .",
  "lint:fix": "eslint --fix .",
  style: "prettier --write .",
  types: "tsc --noEmit",
  prebuild: "rimraf dist",
  build: "tsc && vite build",
  verify: "npm run lint && npm run types",
  gen: "node gen.js",
  e2e: "node run.js",
  loop: "npm run loop",
};
const repo = tmpRepo({
  "package.json": JSON.stringify({ scripts }),
  "web/package.json": `\ufeff${JSON.stringify({ scripts: { test: "jest -u" } })}`,
  "broken/package.json": "{",
  "node_modules/.bin/tsc": '#!/bin/sh\nexec node "$basedir/../typescript/bin/tsc" "$@"\n',
  gradlew: '#!/bin/sh\nexec java "$@"\n',
  "ci.sh": "set -e\nruff check .\npytest -q\n",
  "src/a.ts": "",
  "src/b.ts": "",
  "data/app.db": "",
});
const context = { cwd: repo.dir, env: cleanEnv() };

/** The kind, the paths, and after a `+` what is only named. */
async function summary(command: string, options: Partial<WritesOptions> = {}): Promise<string> {
  const { kind, paths, named = [] } = await commandWrites(command, { ...context, ...options });
  const short = (path: string): string => relative(repo.dir, path);
  return [kind, ...paths.map(short), ...named.map((path) => `+${short(path)}`)].join(" ");
}

function lines(text: string): string[] {
  return text.trim().split(/\s*(?:\n| ¦ )\s*/);
}

test.each(
  lines(`
  npm test ¦ npm t -- --coverage ¦ npm run -s lint ¦ npm run verify ¦ pnpm types ¦ yarn run lint ¦ bun run test ¦ bun test
  cd src && npm test ¦ pnpm -r test ¦ pnpm --filter web run build ¦ yarn workspace web test ¦ npm test --workspaces
  npx vitest run src/a.ts ¦ npx -y eslint@9 src | tail -5 ¦ pnpm exec tsc -p . ¦ yarn jest
  bunx biome check ¦ npx prettier --check . ¦ node_modules/.bin/tsc ¦ npx playwright test ¦ npx turbo run test lint
  node --test ¦ node test.js ¦ npx tsx src/a.test.ts ¦ CI=1 timeout 60 npm test 2>&1 | tail -30 ¦ deno test ¦ deno fmt --check
  pytest -x tests ¦ python3 -m pytest -k a ¦ python -m unittest discover ¦ uv run mypy . ¦ poetry run ruff check . ¦ tox -e py311
  .venv/bin/pytest ¦ black --check . ¦ ruff format --diff ¦ coverage run -m pytest ¦ python manage.py test ¦ sh ci.sh
  go test ./... ¦ go vet ./... && go build ./... ¦ gofmt -l . ¦ golangci-lint run ¦ cargo test ¦ cargo +nightly clippy -- -D warnings
  cargo fmt --check ¦ cargo fmt -- --check ¦ make ¦ make -j 4 test ¦ make -C src check ¦ cmake --build build ¦ ctest ¦ gcc -Wall a.c
  ./gradlew testDebugUnitTest ¦ mvn -q clean verify ¦ dotnet test ¦ swift build ¦ mix test ¦ bundle exec rspec ¦ bin/rails test
  rubocop ¦ vendor/bin/phpunit ¦ php artisan test ¦ eslint --fix-dry-run . ¦ ruff check --no-fix ¦ shellcheck ci.sh ¦ npm.cmd test ¦ git push`),
)("%s is a check", async (command) => {
  expect(await summary(command)).toBe("check");
});

test.each(
  lines(`
  npm run lint:fix ¦ npm run lint -- --fix ¦ npm test -- -u ¦ npm run test:update ¦ pnpm lint --fix ¦ yarn style ¦ npm run gen
  npm --prefix web test ¦ npm test -w web ¦ cd broken && npm test ¦ npm run missing ¦ npm run loop ¦ pnpm -r lint:fix ¦ npm install
  pnpm add x ¦ yarn ¦ npm audit fix ¦ npx jest --updateSnapshot ¦ npx vitest --update ¦ npx biome check --write ¦ npx tsc --init
  npx playwright test --update-snapshots ¦ UPDATE_SNAPSHOTS=1 npm test ¦ npx create-vite ¦ npx eslint $(flags) ¦ prettier -w .
  ruff check --fix ¦ ruff check --unsafe-fixes --fix ¦ ruff format ¦ black . ¦ isort . ¦ pytest --snapshot-update ¦ python -m venv v
  python manage.py makemigrations ¦ go test ./... -update ¦ go fmt ./... ¦ gofmt -lw . ¦ go generate ¦ go mod tidy ¦ cargo fmt
  cargo clippy --fix ¦ cargo run ¦ INSTA_UPDATE=always cargo test ¦ make format ¦ make test install ¦ ./gradlew spotlessApply
  mvn spotless:apply ¦ rubocop -A ¦ dotnet format ¦ mix format ¦ clang-format -i a.c ¦ npm test; mystery ¦ test.bat ¦ ./sort.exe ¦ $(pick) ¦ echo 'oops`),
)("%s may write anything", async (command) => {
  expect(await summary(command)).toMatch(/^anything/);
});

test.each([
  ["cat src/a.ts | grep x > /dev/null; git log -3", "only"],
  ["mkdir -p src && echo x > src/new.ts", "only src/new.ts"],
  ["sed -i s/a/b/ src/*.ts; cat package.json", "only src/a.ts src/b.ts"],
  ["sed -i '' s/a/b/ src/a.ts", "only src/a.ts"],
  ["find . -name b.ts -exec sed -i s/a/b/ {} +", "only src/b.ts"],
  ["mv src/a.ts data", "only data/a.ts src/a.ts"],
  ["rm -rf data", "only data"],
  ['t=$(mktemp); sort src/a.ts > "$t"; mv "$t" src/a.ts', "only src/a.ts"],
  [
    "apply_patch <<'E'\n*** Begin Patch\n*** Update File: src/a.ts\n*** Move to: c.ts\nE",
    "only c.ts src/a.ts",
  ],
  ["gh pr view 1; npm ls; docker ps; pip list", "only"],
  ["git fetch", "only .git"],
  ["npm test > test.log", "check test.log"],
  ["npm run build", "check dist"],
  ["echo x > src/a.ts; mystery", "anything src/a.ts"],
  ["npx prettier --write src/a.ts", "anything src/a.ts"],
  ["git checkout HEAD -- src/a.ts", "anything src/a.ts"],
  ["chmod -R u+w .", "anything"],
  ["python3 reset.py data/app.db . missing", "anything +data/app.db"],
  [`node -e 'fs.rmSync("data/app.db")'`, "anything +data/app.db"],
])("%s: %s", async (command, expected) => {
  expect(await summary(command)).toBe(expected);
});

test.each([
  ["sed -i s/a/b/ src/a.ts && npm test", ["src/a.ts"]],
  ["cat > t.py <<E\nx\nE\npython3 t.py > out 2> err; touch done", ["t.py"]],
  ["echo x > src/a.ts; npx prettier -w src/a.ts", undefined],
  ["mkdir out; mystery > out/log", undefined],
  ["npm test 2> err", undefined],
  ["sed -i s/a/b/ src/a.ts", undefined],
])("%j is done early with %j", async (command, paths) => {
  expect((await commandWrites(command, context)).early).toEqual(paths?.map((path) => repo.path(path)));
});

test("the project's own test command is a check, unless it is seen to fix", async () => {
  expect(await summary("npm run e2e", { check: true })).toBe("check");
  expect(await summary("npm run lint:fix", { check: true })).toBe("anything");
});

test("the folders of a command are where it may write, and none for a read", async () => {
  const elsewhere = tmpWorkspace();
  const command = `cd ${repo.dir}/src && make; echo x > ${elsewhere}/log`;
  expect(await commandFolders(command, { cwd: elsewhere })).toEqual([repo.path("src"), `${elsewhere}/log`]);
  expect(await commandFolders("cd src && ls", context)).toEqual([]);
});

test("input past a limit may write anything, and a bad argument is named", async () => {
  expect(await summary(`echo ${"a".repeat(2 ** 20)}`)).toBe("anything");
  expect(await summary(`${"( ".repeat(5000)}ls${" )".repeat(5000)}`)).toBe("anything");
  expect(await summary(`sed 's/${"[a".repeat(30_000)}' x; perl -pe '${"s/".repeat(30_000)}`)).toMatch(
    /^anything/,
  );
  await expect(commandWrites("ls", { cwd: "" })).rejects.toThrow(/^cwd must be/);
  await expect(summary("ls", { shell: "fish" as "cmd" })).rejects.toThrow(/^shell must be/);
});

test.each([
  ["classes", `sed 's/${"[[:a:]".repeat(2000)}' a`],
  ["brackets", `sed 's/${"[]a]".repeat(2000)}' a`],
  ["blank lines", `patch -p1 <<E\n${"\n".repeat(200_000)}E`],
  ["names", `node ${"test.".repeat(100_000)}/`],
])("%s that a pattern could read in many ways get an answer", async (_, command) => {
  expect(await summary(command)).toMatch(/^anything/);
});
