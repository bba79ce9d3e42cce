import library from "../../tsup.library.js";

// The settings are an entry of their own, so that an app can check them before it loads the AI SDK.
export default { ...library, entry: { index: "src/index.ts", settings: "src/settings/index.ts" } };
