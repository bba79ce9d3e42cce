import { cleanEnv, tmpRepo } from "@handrail/testkit";
import { expect, test } from "vitest";
import { readingOfScript, readingsOf } from "../src/dialects/readings.js";
import { fromWindows, toWindows } from "../src/disk/windows.js";
import { type CommandContext, checkCommand, commandEffects, commandWrites } from "../src/index.js";

const { dir: root } = tmpRepo({ "src/a.txt": "a\n", "sync.ps1": "\ufeffgit fetch\r\ngit reset --hard\r\n" });
const { dir: other } = tmpRepo({ "b.txt": "b\n" });

async function blocks(command: string, cwd: string, shell?: CommandContext["shell"]): Promise<boolean> {
  const env = cleanEnv({ PROJECT: root });
  return (await checkCommand(command, { cwd, shell, protectedRoots: [root], env })).blocked;
}

test.each([
  ["C:\\Users\\me", "/c/Users/me"],
  ["c:/Users/me", "/c/Users/me"],
  ["/C/Users/me", "/c/Users/me"],
  ["/cygdrive/d/x", "/d/x"],
  ["/mnt/d", "/d"],
  ["\\\\?\\C:\\long", "/c/long"],
  ["\\\\server\\share\\x", "/unc/server/share/x"],
  ["\\\\?\\UNC\\server\\share", "/unc/server/share"],
  ["..\\src\\a.txt", "../src/a.txt"],
  ["/tmp/x", "/c/Temp/x"],
  ["/dev/null", "/dev/null"],
])("%s is %s to the walk", (path, expected) => {
  expect(fromWindows(path, "C:\\Temp")).toBe(expected);
});

test("a path of the walk goes back to Windows' spelling, if it has one", () => {
  const paths = ["/c", "/c/a/b", "/unc/server/share/x", "/unc/server", "/usr/bin"];
  expect(paths.map(toWindows)).toEqual(["C:\\", "C:\\a\\b", "\\\\server\\share\\x", undefined, undefined]);
});

test.each([
  ["& git reset --hard", root, true],
  ["& 'git.exe' reset --hard 2>&1 | Out-Null", root, true],
  [`Set-Location '${root}'; git reset --hard`, other, true],
  [`sl -LiteralPath "${root}" -ErrorAction Stop\r\ngit clean -fd`, other, true],
  [`Push-Location ${other}; git status; Pop-Location; git stash`, root, true],
  ["cd $env:PROJECT; git pull", other, true],
  [`$dir = '${root}'; git -C "$dir/src" stash`, other, true],
  [`$env:GIT_WORK_TREE="${root}"; git reset --hard`, other, true],
  ["git fetch; if ($?) { git reset --hard origin/main }", root, true],
  ["try{git stash}catch{}", root, true],
  ["$out = git stash", root, true],
  ["git -C (Get-Location) stash", root, true],
  ['Write-Host "$(git stash)"', root, true],
  ["git reset `\n  --hard", root, true],
  ["Invoke-Expression 'git stash'", root, true],
  ["Set-Location missing; git stash", root, true],
  [`Set-Location ${other}; git reset --hard`, root, false],
  [`$dir = "${other}"; cd $dir; git stash`, root, false],
  ["Set-Location missing && git stash", root, false],
  ["git commit -m 'it''s not git reset --hard' # git stash", root, false],
  ["git commit -m @'\ngit reset --hard\n'@", root, false],
  ["git stash show stash@{0}; git status", root, false],
])("PowerShell: %s", async (command, cwd, expected) => {
  expect(await blocks(command, cwd, "powershell")).toBe(expected);
});

test.each([
  ['cmd /c "git reset --hard"', root, true],
  ["cmd.exe //d //c git status '&' git stash", root, true],
  [`cmd /c 'cd /d "${root}" && git clean -fd'`, other, true],
  ["cmd /c 'git -C %PROJECT% stash >nul 2>&1'", other, true],
  [`cmd /c 'set GIT_WORK_TREE=${root}&& git reset --hard'`, other, true],
  ["cmd /c 'if exist src (git stash)'", root, true],
  ["cmd /c 'if exist src git stash'", root, true],
  ['powershell -NoProfile -ExecutionPolicy Bypass -Command "git reset --hard"', root, true],
  [`pwsh -wd ${root} -c git stash`, other, true],
  [`pwsh -EncodedCommand ${Buffer.from("git stash", "utf16le").toString("base64")}`, root, true],
  ["powershell.exe -File sync.ps1", root, true],
  [`cmd /c 'cd /d ${other} && git stash'`, root, false],
  ["cmd /c 'echo git stash ^& git stash'", root, false],
  ["pwsh -c 'git status'", root, false],
])("a shell of Windows, started from bash: %s", async (command, cwd, expected) => {
  expect(await blocks(command, cwd)).toBe(expected);
});

test.each([
  ["Get-Content src/a.txt | Select-Object -First 5", "only", []],
  ["git status 2>$null; Get-ChildItem -Recurse", "only", []],
  ["Remove-Item -Force src/a.txt; git diff > d.patch", "only", [`${root}/d.patch`, `${root}/src/a.txt`]],
  ["Get-ChildItem src | Remove-Item", "anything", []],
  ["Get-ChildItem | Where-Object { New-Item x }", "anything", []],
  ["Set-Content a.txt x", "anything", []],
])("what PowerShell writes: %s", async (command, kind, paths) => {
  expect(await commandWrites(command, { cwd: root, shell: "powershell" })).toMatchObject({ kind, paths });
});

test.each([
  ["Remove-Item -Recurse -Force .git", "powershell"],
  ["rd /s /q .git", "cmd"],
] as const)("%s removes the git folder", async (command, shell) => {
  expect(await commandEffects(command, { cwd: root, shell })).toMatchObject([
    { type: "remove", path: `${root}/.git` },
  ]);
});

test.each([
  ["git status && ls", 1, true],
  ["git commit -m 'use Set-Location; Get-Item C:\\x'", 1, true],
  ["cat > a.ps1 <<'EOF'\nSet-Location x\nEOF", 1, true],
  ["cd ..\\repo; git stash", 2, true],
  ["Set-Location x; git stash", 1, false],
  ["& git stash", 1, false],
])("on Windows, with no shell named, %j has %i reading(s)", (command, count, isBash) => {
  const readings = readingsOf(command, undefined, true);
  expect([readings.length, readings.includes(command)]).toEqual([count, isBash]);
});

test.each(["powershell", "cmd"] as const)(
  "every truncation of a command gets a verdict in %s",
  async (shell) => {
    const command = `$a = @("x", 'y'); if (Test-Path $a) { & git log > "%T%\\o" } else { ^( \`n }) ) } @'\nx\n'@ 2>&1 #`;
    for (let length = 0; length <= command.length; length++)
      expect(await blocks(command.slice(0, length), root, shell)).toBe(false);
    expect(await blocks("(".repeat(5000), root, shell)).toBe(true);
  },
);

test("a script that Windows PowerShell saved in UTF-16 is read", async () => {
  const repo = tmpRepo();
  const save = (text: string) => repo.write({ "a.ps1": Buffer.from(`\ufeff${text}\r\n`, "utf16le") });
  save(`git -C '${root}' reset --hard`);
  expect(await blocks("powershell -File a.ps1", repo.dir)).toBe(true);
  save(`git -C '${root}' status`);
  expect(await blocks("powershell -File a.ps1", repo.dir)).toBe(false);
});

test("PowerShell ends a line at a lone CR", async () => {
  expect(await blocks("# sync\rgit reset --hard", root, "powershell")).toBe(true);
});

test("a shell script with CRLF runs in Git Bash, and not elsewhere", async () => {
  const script = "git fetch\r\ngit reset --hard\r\n";
  expect(await blocks(readingOfScript(script, true), root)).toBe(true);
  expect(await blocks(readingOfScript(script, false), root)).toBe(false);
});
