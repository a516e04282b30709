// Returning a proposed goal or plan to the planner.

import { Hotkey } from "@/components/ui/keys";
import { NoteForm } from "../decisions/note-form";

/** `edited` is the goal or plan as the owner has changed it, which goes back in place of the proposal. */
export function Revise({ runId, edited, onSent }: { runId: string; edited: string | null; onSent: () => void }) {
  return (
    <Hotkey value="d">
      <NoteForm
        runId={runId}
        path={["revise"]}
        field="note"
        label="Note to the planner"
        placeholder="Or say what to change…"
        action={edited === null ? "Send back" : "Send back with edits"}
        more={edited === null ? {} : { edited }}
        standIn={edited === null ? undefined : "Go on from my edits."}
        onSent={onSent}
      />
    </Hotkey>
  );
}
