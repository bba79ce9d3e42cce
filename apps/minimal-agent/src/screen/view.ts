import type { AgentEvent, CommandResult, RunReport, ToolResult, TurnResult } from "@handrail/agent-core";
import { plainOutput } from "./printable.js";
import type { Screen, Style } from "./screen.js";

/** All that the app shows. `--json` prints these as they are, but for `output`. */
export type AppEvent =
  | AgentEvent
  | { type: "output"; text: string }
  | { type: "session"; id: string; model: string }
  | ({ type: "result" } & TurnResult)
  | ({ type: "command" } & Omit<CommandResult, "conversation">)
  | { type: "repair"; status: string; passed: boolean; text: string }
  | ({ type: "run" } & RunReport)
  | { type: "error"; text: string };

/** Shows an event. */
export type View = (event: AppEvent) => void;

const LIVE_LINES = 5;
const FAILURE_LINES = 10;
const TAIL_CHARACTERS = 4096;

const OUTCOMES: Record<ToolResult["status"], { mark: string; style: Style }> = {
  ok: { mark: "✓", style: "dim" },
  error: { mark: "✗", style: "red" },
  refused: { mark: "⊘", style: "yellow" },
};

/** Shows events to a person: what they asked for on `answer`, and how it goes on `progress`. `hint` says where the rest of an output is. */
export function textView(answer: Screen, progress: Screen = answer, hint?: string): View {
  let output = "";
  return (event) => {
    if (event.type !== "text") answer.endLine();
    switch (event.type) {
      case "text":
        return answer.write(event.text);
      case "tool-start":
        output = "";
        progress.activity = {
          description: event.description,
          tail: () => linesOf(output).slice(-LIVE_LINES),
        };
        return;
      case "output":
        output = (output + event.text).slice(-TAIL_CHARACTERS);
        return;
      case "tool-end":
        progress.activity = undefined;
        showCall(event.description, event.result, progress);
        return event.result.status === "error" ? showLastLines(output, progress, hint) : undefined;
      case "result":
        return showResult(event, progress);
      case "command":
        return showCommand(event, answer, progress);
      case "repair":
        return answer.line(event.text, event.passed ? "green" : "red");
      case "notice":
      case "run":
        return progress.line(event.text, "yellow");
    }
  };
}

function showCommand({ status, text, lines, diff }: CommandResult, answer: Screen, progress: Screen): void {
  if (diff) answer.diff(diff);
  const screen = status === "ok" ? answer : progress;
  if (lines) for (const line of lines) screen.line(line.text, line.style);
  else screen.line(text, status === "ok" ? "plain" : "red");
}

function showCall(description: string, { status, summary, diff }: ToolResult, screen: Screen): void {
  const { mark, style } = OUTCOMES[status];
  screen.line(`${mark} ${description} → ${summary}`, style);
  if (diff) screen.edit(diff);
}

function showLastLines(output: string, screen: Screen, hint: string | undefined): void {
  const lines = linesOf(output);
  if (lines.length > FAILURE_LINES || output.length === TAIL_CHARACTERS)
    screen.line(`  │ …${hint ? ` (${hint})` : ""}`, "dim");
  for (const line of lines.slice(-FAILURE_LINES)) screen.line(`  │ ${line}`, "dim");
}

function linesOf(output: string): string[] {
  return plainOutput(output)
    .split("\n")
    .filter((line) => line.trim() !== "");
}

function showResult({ status, error, usage }: TurnResult, screen: Screen): void {
  if (error) screen.line(error, "red");
  if (status === "aborted") screen.line("Stopped. The conversation is saved.", "yellow");
  if (usage.inputTokens + usage.outputTokens === 0) return;
  const { format } = new Intl.NumberFormat("en-US");
  const cached = usage.cachedTokens > 0 ? ` (${format(usage.cachedTokens)} cached)` : "";
  screen.line(`tokens: ${format(usage.inputTokens)} in${cached}, ${format(usage.outputTokens)} out`, "dim");
}
