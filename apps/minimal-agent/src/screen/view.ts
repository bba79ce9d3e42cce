import type { AgentEvent, RunReport, ToolResult, TurnResult } from "@handrail/agent-core";
import type { Screen, Style } from "./screen.js";

/** All that the app shows. `--json` prints these as they are. */
export type AppEvent =
  | AgentEvent
  | { type: "session"; id: string; model: string }
  | ({ type: "result" } & TurnResult)
  | { type: "command"; status: "ok" | "error"; text: string; diff?: string }
  | { type: "repair"; status: string; passed: boolean; text: string }
  | ({ type: "run" } & RunReport)
  | { type: "error"; text: string };

/** Shows an event. */
export type View = (event: AppEvent) => void;

const OUTCOMES: Record<ToolResult["status"], { mark: string; style: Style }> = {
  ok: { mark: "✓", style: "dim" },
  error: { mark: "✗", style: "red" },
  refused: { mark: "⊘", style: "yellow" },
};

/** Shows events to a person: what they asked for on `answer`, and how it goes on `progress`. */
export function textView(answer: Screen, progress: Screen = answer): View {
  return (event) => {
    if (event.type !== "text") answer.endLine();
    progress.activity = event.type === "tool-start" ? event.description : "";
    switch (event.type) {
      case "text":
        return answer.write(event.text);
      case "tool-end":
        return showCall(event.description, event.result, progress);
      case "result":
        return showResult(event, progress);
      case "command":
        if (event.diff) answer.diff(event.diff);
        return event.status === "ok" ? answer.line(event.text) : progress.line(event.text, "red");
      case "repair":
        return answer.line(event.text, event.passed ? "green" : "red");
      case "notice":
      case "run":
        return progress.line(event.text, "yellow");
    }
  };
}

function showCall(description: string, { status, summary, diff }: ToolResult, screen: Screen): void {
  const { mark, style } = OUTCOMES[status];
  screen.line(`${mark} ${description} → ${summary}`, style);
  if (diff) screen.edit(diff);
}

function showResult({ status, error, usage }: TurnResult, screen: Screen): void {
  if (error) screen.line(error, "red");
  if (status === "aborted") screen.line("Stopped. The conversation is saved.", "yellow");
  if (usage.inputTokens + usage.outputTokens === 0) return;
  const { format } = new Intl.NumberFormat("en-US");
  const cached = usage.cachedTokens > 0 ? ` (${format(usage.cachedTokens)} cached)` : "";
  screen.line(`tokens: ${format(usage.inputTokens)} in${cached}, ${format(usage.outputTokens)} out`, "dim");
}
