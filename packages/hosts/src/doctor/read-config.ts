import { readFile } from "node:fs/promises";
import { decodeText } from "@handrail/basics/text";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { object, type Payload } from "../events/payload.js";

/** A host's JSON file. One that is missing or broken grants nothing, so it is empty. */
export function readJson(path: string): Promise<Payload> {
  return readWith(parseJson, path);
}

/** The same for TOML. */
export function readToml(path: string): Promise<Payload> {
  return readWith(parseToml, path);
}

function readWith(parse: (text: string) => unknown, path: string): Promise<Payload> {
  return readFile(path)
    .then((bytes) => object(parse(decodeText(bytes))))
    .catch(() => ({}));
}
