#!/usr/bin/env node
// CommonJS, by the package.json beside it, so that a hook call does not wait for the ES module loader to start.
if (!require("../dist/launch.cjs").launchQuickly(process.argv.slice(2))) import("../dist/index.js");
