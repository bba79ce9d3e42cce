import { fileURLToPath } from "node:url";

/** The script that starts this program. Every chunk of the bundle lies in `dist/`, beside `bin/`. */
export const BIN: string = fileURLToPath(new URL("../bin/handrail.js", import.meta.url));
