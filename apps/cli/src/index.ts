import { runProgram } from "./program/program.js";

process.exitCode = await runProgram(process.argv.slice(2));
