// What Muster suggests for the goal, and the button that applies it. It keeps its room, so the form below stays put.
import type { Suggestion } from "@/server/core/api/suggestion";
import { Button } from "../ui/button";

const MODES: Record<Suggestion["mode"], string> = { question: "Question", plan: "Plan first", implement: "Implement" };

type Props = {
  suggestion: Suggestion | null;
  note: string | null;
  /** What the form is set to. */
  current: { team?: string; question?: boolean; profile?: string };
  onApply: (suggestion: Suggestion) => void;
};

export function SuggestionLine({ suggestion, note, current, onApply }: Props) {
  const isApplied =
    suggestion?.team === current.team &&
    suggestion?.profile === current.profile &&
    (suggestion?.mode === "question") === current.question;
  return (
    <section aria-label="Suggestion" className="flex min-h-14 items-center gap-3 rounded-md bg-sunken px-3 py-2">
      {suggestion ? (
        <>
          <div className="wrap-anywhere min-w-0 flex-1">
            <p>
              <span className="mr-1 text-muted">{suggestion.by === "model" ? "The model suggests" : "Suggested"}</span>{" "}
              <span className="font-medium">
                {MODES[suggestion.mode]} · {suggestion.team} team · {suggestion.profile} compute
              </span>
            </p>
            <p className="text-muted text-xs">
              {suggestion.reason} {note}
            </p>
          </div>
          <Button small className="w-18" disabled={isApplied} onClick={() => onApply(suggestion)}>
            {isApplied ? "Applied" : "Apply"}
          </Button>
        </>
      ) : (
        <p className="text-muted text-xs">Write a goal, and Muster suggests a mode, a team and a compute profile.</p>
      )}
    </section>
  );
}
