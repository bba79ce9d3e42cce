import { waitFor } from "@handrail/testkit";
import { expect, test } from "vitest";
import { kill, OWNER, obey, runApproved, setScene } from "./harness.js";

test.each([true, false])(
  "a group that becomes a supergroup during a turn keeps the answer and the conversation (notices: %s)",
  async (notices) => {
    let hasMoved = false;
    const { telegram, model, start, settled, prompts } = await setScene(async (request) => {
      await waitFor("the move", () => hasMoved);
      return obey(request);
    });
    const first = await start();
    const group = telegram.chat({ user: OWNER, id: -5 });
    group.say("before");
    await group.expect("Working");
    const supergroup = group.upgrade(-1005, { notices });
    hasMoved = true;
    await supergroup.expect("Echo: before");
    await settled();
    await kill(first);

    await start();
    await runApproved(supergroup, "true");
    await supergroup.expect("Approved.");
    await supergroup.expect("Result:");
    expect(model.requests.at(-1)?.history[0]).toEqual({ kind: "user", text: "before" });
    expect([prompts().length, telegram.violations]).toEqual([2, []]);
  },
);

test("with TGBOT_ONLY_WHEN_ADDRESSED, remarks to colleagues are left alone", async () => {
  const { telegram, chat, start, prompts, settled } = await setScene();
  await start({ TGBOT_ONLY_WHEN_ADDRESSED: "yes" });
  const group = telegram.chat({ user: OWNER, id: -100 });
  group.say("Ann, delete the old branch");
  group.send({ sticker: {} });
  group.say("@handrail_test_bot hello");
  group.say("More", group.replyTo(await group.expect("Echo")));
  await group.expect("Echo: More");
  const long = "@handrail_test_bot ".padEnd(3000, "x");
  group.say(long);
  group.say("the rest");
  await group.expect("Echo: the rest");
  chat.say("In private");
  await settled();

  expect(prompts()).toEqual([
    "@handrail_test_bot hello",
    "<in-reply-to>\nEcho: @handrail_test_bot hello\n</in-reply-to>\n\nMore",
    `${long}\nthe rest`,
    "In private",
  ]);
  expect(group.messages.filter(({ text }) => text.startsWith("Sorry"))).toEqual([]);
});
