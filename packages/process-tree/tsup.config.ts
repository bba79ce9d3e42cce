import { defineConfig, type Options } from "tsup";
import library from "../../tsup.library.js";

/** Replaces reaper-source.ts with the text of the bundled reaper, so that it shares the library's own code. */
const embedReaper: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "embed-reaper",
  setup({ onLoad, esbuild }) {
    onLoad({ filter: /reaper-source\.ts$/ }, async () => {
      const { outputFiles } = await esbuild.build({
        entryPoints: ["src/watchdog/reaper.ts"],
        bundle: true,
        minify: true,
        platform: "node",
        target: "node20",
        write: false,
      });
      return { contents: `export const REAPER_SOURCE = ${JSON.stringify(outputFiles[0]?.text)};` };
    });
  },
};

export default defineConfig({
  ...(library as Options),
  entry: ["src/index.ts", "src/bare.ts"],
  esbuildPlugins: [embedReaper],
});
