import { expect, test } from "vitest";
import { lines, scene } from "./support/scene.js";

test.each([
  // HEAD, after the person, after the agent, the commit
  ["a b c d", "P b c d", "P b c A", "a b c A"],
  ["a b c d", "a P c d", "a P A d", "a b A d"],
  ["a b c d", "a b P d", "a A P d", "a A c d"],
  ["a b", "a b P", "a b P A", "a b A"],
  ["a b", "a b P", "a b A P", "a b A"],
  ["a b c", "a c", "a A", "a b A"],
  ["a b c", "a P c", "a P", "a b"],
  ["a b c", "P Q c", "P A Q c", "a A b c"],
  ["x x x x", "x P x x", "x P A x", "x x A x"],
  ["a b c d", "P b c d", "a b c A", "a b c A"],
])("from %s, the person's %s and then the agent's %s commit as %s", async (head, person, agent, commit) => {
  const s = scene({ f: lines(head) });
  s.repo.write({ f: lines(person) });
  await s.agent({ f: lines(agent) });
  expect(await s.commit()).toEqual(["f"]);
  expect(s.inHead("f")).toBe(lines(commit));
  expect(s.repo.read("f")).toBe(lines(agent));
  expect(s.inIndex("f")).toBe(lines(commit));
  expect(await s.guard.commit("Again")).toEqual({ status: "nothing" });
});

test("they take turns on neighbouring lines", async () => {
  const s = scene({ f: lines("a b c d e") });
  await s.tool({ f: lines("A b c d e") });
  s.repo.write({ f: lines("A P c d e") });
  await s.agent({ f: lines("A P B d e") });
  s.repo.write({ f: lines("A P B Q e") });
  await s.tool({ f: lines("A2 P B Q C") });
  s.repo.write({ f: lines("A2 P B Q C R") });
  await s.commit();
  expect(s.inHead("f")).toBe(lines("A2 b B d C"));
});

test("the person adds to a file that the agent made", async () => {
  const s = scene({ f: "f\n" });
  await s.agent({ new: lines("A B") });
  s.repo.write({ new: lines("A P B") });
  await s.commit();
  expect(s.inHead("new")).toBe(lines("A B"));
  expect(s.repo.status()).toEqual([" M new"]);
});

test.each([
  ["a\nb", "P\nb", "P\nb\nA", "a\nb\nA"],
  ["a\nb", "a\nb\nP", "A\nb\nP", "A\nb"],
  ["a\n", "a\nP", "a\nP\nA\n", "a\nA\n"],
  ["a\nb", "P\nb", "P\nb\n", "a\nb\n"],
  ["a\r\nb", "P\r\nb", "P\r\nA", "a\r\nA"],
])("without a final newline: %j, %j, %j commit as %j", async (head, person, agent, commit) => {
  const s = scene({ f: head });
  s.repo.write({ f: person });
  await s.agent({ f: agent });
  await s.commit();
  expect(s.inHead("f")).toBe(commit);
});

test.each([30, 12_000])(
  "changes() shows the agent's lines among %i as a patch that git applies",
  async (length) => {
    const numbers = Array.from({ length }, (_, n) => `${n}\n`).join("");
    const s = scene({ f: numbers, "gone é": "x", run: "r\n" });
    s.repo.sh("sed -i s/^5$/person/ f");
    await s.agent(
      "sed -i 's/^6$/A\\nB/; /^9$/d; s/^25$/C/' f; rm 'gone é'; chmod +x run; echo n > 'a b'; ln -s f link",
    );
    const { paths, patch } = await s.guard.changes();
    expect(paths).toEqual(["a b", "f", "gone é", "link", "run"]);
    expect(patch).not.toContain("person");
    s.repo.write({ ".git/agent.patch": patch });
    const tree = s.repo.sh(
      "export GIT_INDEX_FILE=.git/try; git read-tree HEAD; git apply --cached .git/agent.patch; git write-tree",
    );
    await s.commit();
    expect(s.repo.git("rev-parse", "HEAD^{tree}")).toBe(tree);
  },
);
