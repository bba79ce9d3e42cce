import { check } from "../commands/check.js";
import { hook } from "../commands/hook.js";
import { reportFailure } from "../terminal/failure.js";

const [name, ...args] = process.argv.slice(2);

void (name === "hook" ? hook(args) : check(args)).catch(reportFailure).then((exitCode) => {
  process.exitCode = exitCode;
});
