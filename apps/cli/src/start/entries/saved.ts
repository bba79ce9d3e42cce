import { saved } from "../../commands/saved.js";
import { runQuickly } from "../quick.js";

void runQuickly(saved);
