// By the package's name, so that this is the copy with which the tests register their clean-up.
import { cleanUp, isolateEnvironment } from "@handrail/testkit";
import { afterAll } from "vitest";

isolateEnvironment();
afterAll(cleanUp);
