import { check } from "../../commands/check.js";
import { runQuickly } from "../quick.js";

void runQuickly(check);
