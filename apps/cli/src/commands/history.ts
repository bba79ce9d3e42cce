import { resolve } from "node:path";
import * as review from "@handrail/review";
import { actOnCheckout, actOnRecord, fromHere } from "../records/act.js";
import type { RecordOptions } from "../records/choose-record.js";
import type { JsonOption } from "../terminal/output.js";

/** `handrail status`: each dirty file with its owners. */
export function status(options: JsonOption): Promise<number> {
  return actOnCheckout(options, review.status);
}

/** `handrail log`: the turns. */
export function log(paths: string[], options: RecordOptions): Promise<number> {
  return actOnRecord(options, (desk) => review.log(desk, { all: options.all, paths: fromHere(paths) }), {
    turns: [],
  });
}

/** `handrail show`: one turn. */
export function show(turn: number, options: JsonOption): Promise<number> {
  return actOnCheckout(options, (desk) => review.show(desk, turn));
}

/** `handrail blame`: who wrote a file's uncommitted lines. */
export function blame(path: string, options: JsonOption): Promise<number> {
  return actOnCheckout(options, (desk) => review.blame(desk, resolve(path)));
}
