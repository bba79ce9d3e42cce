import { describe, expect, test } from "vitest";
import { ABSENT, type FileState, mergeLines, mergeStates } from "../src/index.js";

const bytes = (text: string): Buffer => Buffer.from(text, "latin1");
const merge = (base: string, ours: string, theirs: string): string | undefined =>
  mergeLines(bytes(base), bytes(ours), bytes(theirs))?.toString("latin1");
/** One line a character. */
const lines = (text: string): string => text.replace(/./g, "$&\n");

describe("two people edit one file", () => {
  test.each([
    ["adjacent lines", "abc", "Abc", "aBc", "ABc"],
    ["an insertion beside a change", "abc", "aBc", "abxc", "aBxc"],
    ["a deletion beside a change", "abc", "ac", "abC", "aC"],
    ["the same change", "abcd", "aBcd", "aBcD", "aBcD"],
    ["the same change within a larger one", "abc", "ABC", "aBc", "ABC"],
    ["the same insertion beside another change", "abc", "axBc", "axbc", "axBc"],
    ["the same insertion within a larger one", "ab", "axyzb", "ayb", "axyzb"],
    ["overlapping deletions", "abcd", "ad", "ab", "a"],
    ["an insertion between two changed lines", "ab", "AB", "axb", "AxB"],
    ["changes among equal lines", "axxxb", "AxYxB", "axxZb", "AxYZB"],
  ])("%s merge", (_, base, ours, theirs, merged) => {
    expect(merge(lines(base), lines(ours), lines(theirs))).toBe(lines(merged));
    expect(merge(lines(base), lines(theirs), lines(ours))).toBe(lines(merged));
  });

  test.each([
    ["one line changed in two ways", "abc", "aXc", "aYc"],
    ["a line changed and deleted", "abc", "aXc", "ac"],
    ["a line changed and deleted, beside a shared change", "abcd", "aBd", "aBCd"],
    ["two versions of one insertion", "ab", "axyb", "axzb"],
    ["an insertion inside a rewritten block", "ab", "XYZ", "anb"],
  ])("%s conflict", (_, base, ours, theirs) => {
    expect(merge(lines(base), lines(ours), lines(theirs))).toBeUndefined();
    expect(merge(lines(base), lines(theirs), lines(ours))).toBeUndefined();
  });

  test("of two insertions at one place, ours comes first", () => {
    expect(merge("a\n", "a\nours\n", "a\ntheirs\n")).toBe("a\nours\ntheirs\n");
  });

  test.each([
    ["two insertions at one place", "ab", "axb", "ayb", undefined],
    ["two contents for an empty file", "", "x", "y", undefined],
    ["an insertion inside a deleted block", "abcd", "ad", "abxcd", undefined],
    ["an insertion inside a changed block", "ab", "AB", "axb", undefined],
    ["the same insertion", "abc", "axbc", "axbC", "axbC"],
    ["insertions around a deleted block", "abcd", "ad", "axbcyd", "axyd"],
    ["adjacent lines", "abc", "Abc", "aBc", "ABc"],
  ])("a strict merge of %s", (_, base, ours, theirs, merged) => {
    const strictly = (a: string, b: string): string | undefined =>
      mergeLines(bytes(lines(base)), bytes(lines(a)), bytes(lines(b)), { strict: true })?.toString();
    expect(strictly(ours, theirs)).toBe(merged && lines(merged));
    expect(strictly(theirs, ours)).toBe(merged && lines(merged));
  });

  test.each([
    ["Latin-1", "\xe9\n\xff\n", "\xe8\n\xff\n", "\xe9\n\xfe\n", "\xe8\n\xfe\n"],
    ["mixed endings", "a\r\nb\nc\r\n", "A\r\nb\nc\r\n", "a\r\nB\nc\r\n", "A\r\nB\nc\r\n"],
    ["no final newline", "a\nb", "a\nB", "a\nb\nc", "a\nB\nc"],
    ["no final newline in CRLF", "a\r\nb", "a\r\nB", "a\r\nb\r\nc\r\n", "a\r\nB\r\nc\r\n"],
    ["a final newline removed while a line is added", "a\n", "a", "a\nb\n", "a\nb"],
  ])("%s survives", (_, base, ours, theirs, merged) => {
    expect(merge(base, ours, theirs)).toBe(merged);
  });

  test("binary content merges only whole", () => {
    expect(merge("\0\na\nb\n", "\0\nA\nb\n", "\0\na\nB\n")).toBeUndefined();
    expect(merge("\0a", "\0a", "\0b")).toBe("\0b");
  });

  test("large files that are reordered, repetitive or wholly different get an answer", () => {
    const base = Array.from({ length: 40_000 }, (_, index) => `${index}\n`);
    const swapped = base.map((line, index) => (index % 10 < 2 ? base[index ^ 1] : line));
    const edited = base.with(5, "edited\n").join("");
    expect(merge(base.join(""), swapped.join(""), edited)).toBe(swapped.with(5, "edited\n").join(""));
    expect(merge(base.join(""), base.toReversed().join(""), edited)).toBeUndefined();
    expect(merge(base.join(""), base.join("x"), edited)).toBeUndefined();
    expect(merge("a\nb\n".repeat(20_000), "a\na\nb\nb\nb\n".repeat(9000), "c\n")).toBeUndefined();
  });
});

describe("file states", () => {
  const file = (text: string, executable = false): FileState => ({
    kind: "file",
    content: bytes(text),
    executable,
  });
  const link = (target: string): FileState => ({ kind: "symlink", target: bytes(target) });

  test.each([
    ["a mode and an edit", file("a"), file("a", true), file("b"), file("b", true)],
    ["a deletion on both sides", file("a"), ABSENT, ABSENT, ABSENT],
    ["a file turned into a link", file("a"), file("a"), link("b"), link("b")],
    ["an edit and a deletion", file("a"), file("b"), ABSENT, null],
    ["two new files", ABSENT, file("a\n"), file("b\n"), null],
    ["two new targets", link("a"), link("b"), link("c"), null],
  ])("%s", (_, base, ours, theirs, merged) => {
    expect(mergeStates(base, ours, theirs)).toEqual(merged);
    expect(mergeStates(base, theirs, ours)).toEqual(merged);
  });
});
