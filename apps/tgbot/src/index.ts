import { parseCommandLine } from "./start/command-line.js";

const flags = parseCommandLine();
// Loaded after the arguments, so that --help and --version need none of the agent.
import("./start/main.js").then(async ({ main }) => process.exit(await main(flags, import.meta.url)));
