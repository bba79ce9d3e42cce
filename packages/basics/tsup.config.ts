import type { Options } from "tsup";
import library from "../../tsup.library.js";

// Decoding has an entry of its own, so that a package which decodes nothing loads no decoder.
export default { ...(library as Options), entry: ["src/index.ts", "src/text.ts"] };
