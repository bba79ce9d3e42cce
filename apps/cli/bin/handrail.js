#!/usr/bin/env node
// CommonJS, by the package.json beside it: starting the ES module loader would cost each hook call a fifth more.
require("../dist/launch.cjs");
