// @ts-check
// Says how to install each packed package. None is on npm, so a package's tarball comes with those of the ones that it uses.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

/** @typedef {{ name: string, private?: boolean, bin?: object, dependencies?: Record<string, string> }} Manifest */

/**
 * The manifests of all that is released.
 * @param {string} root
 * @returns {Promise<Manifest[]>}
 */
export async function publicManifests(root) {
  const manifests = [];
  for (const parent of ["packages", "apps"]) {
    for (const folder of await readdir(join(root, parent))) {
      manifests.push(JSON.parse(await readFile(join(root, parent, folder, "package.json"), "utf8")));
    }
  }
  return manifests.filter((manifest) => !manifest.private);
}

/**
 * One command for each package, by its name.
 * @param {Manifest[]} manifests
 * @param {string} folder Holds the tarballs.
 */
export function installCommands(manifests, folder) {
  const byName = new Map(manifests.map((manifest) => [manifest.name, manifest]));
  const commands = manifests.map(({ name, bin }) => {
    const needed = new Set([name]);
    // A loop over a set also visits what it adds.
    for (const each of needed) {
      for (const used of Object.keys(byName.get(each)?.dependencies ?? {}))
        if (byName.has(used)) needed.add(used);
    }
    const files = [...needed].map((each) => join(folder, tarballName(each)));
    return /** @type {const} */ ([name, `npm install ${bin ? "-g " : ""}${files.map(quote).join(" ")}`]);
  });
  return new Map(commands);
}

/**
 * The file that `pnpm pack --out %s.tgz` writes for a package.
 * @param {string} name
 */
export function tarballName(name) {
  return `${name.replace("@", "").replace("/", "-")}.tgz`;
}

/** @param {string} path */
function quote(path) {
  if (/^[\w/.-]+$/.test(path)) return path;
  return process.platform === "win32" ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}
