import { tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { type CheckOptions, checkCommand } from "../src/index.js";

const { dir } = tmpRepo();
const options = { cwd: dir, protectedRoots: [dir] };
const refusal = (reason: string): object => ({
  blocked: true,
  root: dir,
  message: expect.stringContaining(reason),
});

test("a command over 1 MiB is refused, and one of exactly that size is checked", async () => {
  const command = `echo ${"a".repeat(2 ** 20 - 5)}`;
  expect(await checkCommand(command, options)).toEqual({ blocked: false });
  expect(await checkCommand(`${command}a`, options)).toEqual(refusal("1 MiB"));
});

test.each([
  ["substitutions", `${"echo $(".repeat(300)}ls${")".repeat(300)}`],
  ["unclosed substitutions", "$(".repeat(2 ** 19)],
  ["subshells", `${"( ".repeat(5000)}ls${" )".repeat(5000)}`],
  ["conditions", `${"if true; then ".repeat(300)}ls${"; fi".repeat(300)}`],
  ["defaults", `echo ${"${a:-".repeat(5000)}$(git stash)${"}".repeat(5000)}`],
  ["evals", `${"eval ".repeat(100)}ls`],
])("%s nested past the limit are refused", async (_, command) => {
  expect(await checkCommand(command, options)).toEqual(refusal("nested too deeply"));
});

test.each([
  ["many commands", "git status && echo ok\n".repeat(2000)],
  ["unclosed substitutions that are data", `cat <<'E'\n${"$(".repeat(400)}\nE\n`],
  ["a pattern that would backtrack", `echo ${"a".repeat(200)} | grep -E '(a+)+b' | cat\n`],
  ["many variables", Array.from({ length: 5000 }, (_, n) => `v${n}=${n}\n`).join("")],
  ["many undecided branches", Array.from({ length: 300 }, (_, n) => `tool && v${n}=1\n`).join("")],
  ["a value that keeps doubling", `a=x\n${"a=$a$a\n".repeat(100)}`],
  ["braces that multiply", `echo ${"{a,b}".repeat(50)}\n`],
  ["loops that multiply", `${"for i in 1 2 3 4 5 6; do ".repeat(12)}ls${"; done".repeat(12)}\n`],
  ["a function that calls itself", "f() { tool && f; tool && f; }; f\n"],
  ["a loop without a visible end", "while true; do ls; done\n"],
])("the check ends, with the right verdict, after %s", async (_, prefix) => {
  expect(await checkCommand(`${prefix}git log`, options)).toEqual({ blocked: false });
  expect(await checkCommand(`${prefix}git stash`, options)).toMatchObject({ blocked: true });
});

test("every truncation of a command gets a verdict", async () => {
  const command = `f() { case $1 in a|b) cd "\${2:-~}";; esac; }; for x in {a,b} *; do [[ -d $x ]] && f \`pwd\` $((1+2)); done <<E\n$(ls)\nE`;
  for (let length = 0; length <= command.length; length++) {
    expect(await checkCommand(command.slice(0, length), options)).toEqual({ blocked: false });
  }
});

test("names that JavaScript objects have are ordinary names", async () => {
  expect(await checkCommand("constructor; __proto__=1; cd ./$toString; git stash", options)).toMatchObject({
    blocked: true,
  });
});

test("with nothing to protect, nothing is blocked", async () => {
  expect(await checkCommand("git reset --hard", { cwd: dir, protectedRoots: [] })).toEqual({
    blocked: false,
  });
});

test("a bad argument is named", async () => {
  const check = (command: unknown, overrides: object): Promise<unknown> =>
    checkCommand(command as string, { ...options, ...overrides } as CheckOptions);
  await expect(check(7, {})).rejects.toThrow(/^command must be/);
  await expect(check("ls", { cwd: undefined })).rejects.toThrow(/^cwd must be/);
  await expect(check("ls", { protectedRoots: dir })).rejects.toThrow(/^protectedRoots must be/);
  await expect(check("ls", { protectedRoots: [""] })).rejects.toThrow(TypeError);
});

test("a signal stops a long check", async () => {
  const controller = new AbortController();
  const check = checkCommand("ls\n".repeat(5000), { ...options, signal: controller.signal });
  controller.abort(new Error("stop"));
  await expect(check).rejects.toThrow("stop");
});
