import { hook } from "../../commands/hook.js";
import { runQuickly } from "../quick.js";

void runQuickly(hook);
