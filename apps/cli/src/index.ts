import { runProgram } from "./program/program.js";
import { reportFailure } from "./terminal/failure.js";

process.exitCode = await runProgram(process.argv.slice(2)).catch(reportFailure);
