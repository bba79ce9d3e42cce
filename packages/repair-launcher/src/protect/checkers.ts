/** What can switch a checker off, by the words that start it. A glob may name a field after `#`. */
const CONFIGURATION: Record<string, string[]> = {
  // These pass over the files that git ignores.
  "biome oxlint prettier xo standard knip deno ruff ty black": [".{gitignore,ignore}"],
  // JavaScript and TypeScript
  "tsc tsgo vue-tsc svelte-check ts-node tsd tsup next astro ng nest nuxi nuxt react-scripts": [
    "{ts,js}config*.json",
    "*.tsconfig.json",
  ],
  "eslint next ng react-scripts": [
    "eslint.config.*",
    ".eslintrc*",
    ".eslintignore",
    "eslint-suppressions.json",
    "package.json#eslintConfig",
    "package.json#eslintIgnore",
  ],
  biome: ["biome.json{,c}"],
  oxlint: [".oxlintrc*"],
  prettier: [
    ".prettierrc*",
    ".prettierignore",
    "prettier.config.*",
    ".editorconfig",
    "package.json#prettier",
  ],
  stylelint: [".stylelintrc*", ".stylelintignore", "stylelint.config.*", "package.json#stylelint"],
  "standard xo": ["xo.config.*", "package.json#standard", "package.json#xo"],
  knip: ["{,.}knip.*", "package.json#knip"],
  deno: [
    "deno.json{,c}#lint",
    "deno.json{,c}#test",
    "deno.json{,c}#fmt",
    "deno.json{,c}#exclude",
    "deno.json{,c}#compilerOptions",
    "deno.json{,c}#tasks",
  ],
  bun: ["bunfig.toml#test"],
  jasmine: ["jasmine.{json,mjs}"],
  ng: ["angular.json"],
  turbo: ["turbo.json{,c}"],
  nx: ["{nx,project}.json"],
  // Python
  "mypy dmypy": ["{,.}mypy.ini", "setup.cfg#mypy", "pyproject.toml#tool.mypy"],
  "pyright basedpyright": [
    "pyrightconfig.json",
    "pyproject.toml#tool.pyright",
    "pyproject.toml#tool.basedpyright",
  ],
  ty: ["ty.toml", "pyproject.toml#tool.ty"],
  ruff: ["{,.}ruff.toml", "pyproject.toml#tool.ruff"],
  "flake8 pycodestyle": [
    ".flake8",
    "setup.cfg#flake8",
    "setup.cfg#pycodestyle",
    "pyproject.toml#tool.flake8",
  ],
  pylint: ["{,.}pylintrc{,.toml}", "setup.cfg#pylint", "pyproject.toml#tool.pylint"],
  black: ["pyproject.toml#tool.black"],
  isort: [".isort.cfg", "setup.cfg#isort", "setup.cfg#tool:isort", "pyproject.toml#tool.isort"],
  bandit: [".bandit", "pyproject.toml#tool.bandit"],
  "coverage pytest": ["setup.cfg#coverage", "pyproject.toml#tool.coverage"],
  tox: ["tox.toml", "setup.cfg#tox", "setup.cfg#testenv", "pyproject.toml#tool.tox"],
  nose2: ["{nose2,unittest}.cfg", "pyproject.toml#tool.nose2"],
  pyrefly: ["pyrefly.toml", "pyproject.toml#tool.pyrefly"],
  hatch: ["hatch.toml", "pyproject.toml#tool.hatch.envs"],
  poe: ["pyproject.toml#tool.poe"],
  pdm: ["pyproject.toml#tool.pdm.scripts"],
  // Rust and Go
  cargo: [
    ".cargo/config{,.toml}",
    ".config/nextest.toml",
    "{,.}{clippy,rustfmt}.toml",
    ...[
      "lints",
      "test",
      "lib.test",
      "lib.doctest",
      "lib.harness",
      "package.autotests",
      "workspace.lints",
      "workspace.members",
      "workspace.default-members",
      "workspace.exclude",
    ].map((field) => `Cargo.toml#${field}`),
  ],
  "golangci-lint": [".golangci.*"],
  staticcheck: ["staticcheck.conf"],
  // The JVM and .NET
  "mvn mvnw": [
    "pom.xml#build",
    "pom.xml#profiles",
    "pom.xml#modules",
    "pom.xml#skipTests",
    "pom.xml#maven.test.skip",
    "pom.xml#maven.test.failure.ignore",
    ".mvn/*.config",
    "checkstyle*.xml",
    "junit-platform.properties",
  ],
  "gradle gradlew": [
    "{build,settings}.gradle{,.kts}",
    "gradle.properties",
    "checkstyle*.xml",
    "detekt*.{yml,xml}",
    "junit-platform.properties",
  ],
  sbt: ["build.sbt"],
  dotnet: [
    "*.{cs,fs}proj#PropertyGroup",
    "*.{cs,fs}proj#Compile",
    "Directory.Build.*",
    "*.{runsettings,globalconfig,sln}",
    ".editorconfig",
  ],
  // Others
  "rubocop standardrb": [".rubocop*.yml", ".standard*.yml"],
  phpstan: ["phpstan*.neon{,.dist}"],
  psalm: ["psalm*.xml{,.dist}"],
  phpcs: ["{,.}phpcs.xml{,.dist}"],
  composer: ["composer.json#scripts"],
  "ctest cmake": ["CMakePresets.json", "CTestCustom.cmake"],
  "clang-tidy clang-format": [".clang-{tidy,format}*"],
  swiftlint: [".swiftlint.yml"],
  "dart flutter": ["analysis_options.yaml", "dart_test.yaml"],
  mix: [".{credo,formatter,dialyzer_ignore}.exs"],
  shellcheck: [".shellcheckrc"],
};

const BY_PROGRAM = new Map<string, string[]>();
for (const [programs, globs] of Object.entries(CONFIGURATION)) {
  for (const program of programs.split(" "))
    BY_PROGRAM.set(program, [...(BY_PROGRAM.get(program) ?? []), ...globs]);
}

const NAMED_FILE =
  /\s(?:-[cp]|--(?:config(?:-file)?|project|rcfile|ignore-path|settings))[= ]+["']?(?![/-]|\.\.)([\w./-]*\.(?:jsonc?|toml|ini|cfg|ya?ml|xml|neon|[cm]?[jt]s))\b/g;

/** The configuration of the checkers that a shell command or script starts, in any folder. */
export function configurationOf(command: string): string[] {
  const programs = command
    .split(/[\s;&|()"'=,[\]]+/)
    .map((word) => word.replace(/^.*[/\\]|^@|@.*$|\.(exe|cmd|bat|js)$/g, ""));
  return programs.flatMap((program) => BY_PROGRAM.get(program) ?? []).map((glob) => `**/${glob}`);
}

/** `python -m pytest` looks in its folder first, so a new `pytest.py` there would be run in the checker's place. */
export function standInsFor(command: string): string[] {
  return Array.from(command.matchAll(/\s-m\s*(\w+)/g), ([, name = ""]) => name)
    .filter((name) => name === "unittest" || BY_PROGRAM.has(name))
    .flatMap((name) => [`${name}.py`, `${name}/__main__.py`]);
}

/** The files that a command names as a checker's configuration. A project's manifest is protected by field instead. */
export function configurationNamedBy(command: string): string[] {
  const named = Array.from(command.matchAll(NAMED_FILE), ([, path = ""]) => path);
  return named.filter((path) => !/(^|\/)(pyproject\.toml|setup\.cfg|package\.json|Cargo\.toml)$/.test(path));
}

/** The files in the project that a `tsconfig.json` or its like extends. */
export function extendedBy(json: string): string[] {
  const value = /"extends"\s*:\s*(\[[^\]]*\]|"[^"]*")/.exec(json)?.[1] ?? "";
  return Array.from(value.matchAll(/"(\.[^"]*?)(?:\.json)?"/g), ([, path]) => `${path}.json`);
}
