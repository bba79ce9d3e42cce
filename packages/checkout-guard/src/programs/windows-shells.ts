import { CMD } from "../dialects/cmd.js";
import { POWERSHELL } from "../dialects/powershell.js";
import { translate } from "../dialects/translate.js";
import type { Program } from "../model/scope.js";
import { contentOf } from "../shell/redirects.js";
import { inNewShell } from "../shell/scripts.js";

/** `cmd /c`. Git Bash needs the slash doubled. */
const cmd: Program = (args, state, scope) => {
  const start = args.findIndex((arg) => /^\/\/?[ck]$/i.test(arg));
  const words = args.slice(start + 1);
  const text = words.map((word) => (words.length > 1 && word.includes(" ") ? `"${word}"` : word)).join(" ");
  return inNewShell(translate(start < 0 ? state.stdin : text, CMD), ["cmd"], state, scope);
};

const TAKES_VALUE = /^-(ex(ecutionpolicy)?|ep|w(indowstyle)?|(in|out)putformat|wd|workingdirectory)$/i;

/** The options that say what to run, after which PowerShell takes no more of its own. */
const SAYS_WHAT_TO_RUN = /^-(c(ommand)?|e(c|nc.*)?|f(ile)?)$/i;

const isOwnOption = (arg = ""): boolean => /^-./.test(arg) && !SAYS_WHAT_TO_RUN.test(arg);

const powershell: Program = async (args, state, scope) => {
  let index = 0;
  let prelude = "";
  while (isOwnOption(args[index])) {
    if (/^-(wd|workingdirectory)$/i.test(args[index] ?? ""))
      prelude = `cd '${args[index + 1]?.replaceAll("'", "''")}'\n`;
    index += TAKES_VALUE.test(args[index] ?? "") ? 2 : 1;
  }
  const [first = "-", second = ""] = args.slice(index);
  let text = args.slice(first.startsWith("-") ? index + 1 : index).join(" ");
  if (/^-e/i.test(first)) text = Buffer.from(second, "base64").toString("utf16le");
  else if (/^-f/i.test(first) || /\.ps1$/i.test(first))
    text = await contentOf(first.startsWith("-") ? second : first, state, scope);
  else if (text === "" || text === "-") text = state.stdin;
  return inNewShell(
    translate(prelude + text.replace(/^\ufeff/, ""), POWERSHELL),
    ["powershell"],
    state,
    scope,
  );
};

/** The shells of Windows, which WSL and Git Bash can start too. */
export const WINDOWS_SHELLS: Record<string, Program> = { cmd, powershell, pwsh: powershell };
