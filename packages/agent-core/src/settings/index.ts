export { expandHome } from "./home.js";
export { chooseModel, type ModelChoice, NO_MODEL_ADVICE } from "./model-choice.js";
export { chooseProxy, fetchThrough, type ProxyChoice } from "./proxy.js";
export { loadSettings, type Settings } from "./settings.js";
export { isSetupError, SetupError } from "./setup-error.js";
