import { afterAll } from "vitest";
import { cleanUp } from "./clean-up.js";
import { isolateEnvironment } from "./environment.js";

isolateEnvironment();
afterAll(cleanUp);
