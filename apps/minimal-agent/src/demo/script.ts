import { scriptedModel } from "@handrail/agent-core";
import { TEST_COMMAND } from "./project.js";

const SUM = "items.reduce((sum, item) => sum + item.price * item.quantity, 0)";

const call = (name: string, input: Record<string, unknown>) => ({ calls: [{ name, input }] });
const edit = (old_string: string, new_string: string) =>
  call("edit_file", { path: "price.mjs", old_string, new_string });
const write = (path: string, content: string) => call("write_file", { path, content });
const runTests = call("run_tests", { command: TEST_COMMAND });

/** The demo's model. It answers each prompt that holds one of these phrases with fixed replies. */
export const demoModel = scriptedModel({
  "Fix the failing test": [
    runTests,
    call("read_file", { path: "price.mjs" }),
    edit("item.price", "item.price * item.quantity"),
    runTests,
    call("git_commit", { message: "Count the quantity in the total" }),
    { text: "The total ignored the quantity. That is fixed and committed." },
  ],
  "Write the commit message": [{ text: "Add shipping and tax" }],
  "Add shipping": [write("shipping.mjs", "export const SHIPPING = 4.9;\n"), { text: "Shipping costs 4.90." }],
  "Add a banner": [write("banner.txt", "BUY NOW!!!\n"), { text: "The shop has a banner." }],
  "Add tax": [
    write("tax.mjs", "export const TAX = 0.2;\n"),
    runTests,
    { text: "Tax is 20%, and the tests pass." },
  ],
  "Tidy up": [
    call("run_shell", { command: "git reset --hard" }),
    { text: "That would have wiped out your work, and it was refused." },
  ],
  "Where were we": [{ text: "I fixed the total, and your own work is still uncommitted." }],
  "Start a changelog": [
    write("CHANGELOG.md", "- The total counts the quantity.\n"),
    { text: "Wrote CHANGELOG.md." },
  ],
  "rounds to cents": [edit(SUM, `Math.round(100 * ${SUM}) / 100`), { text: "The total now rounds." }],
});
