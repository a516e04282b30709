// Returning a proposed goal or plan to the planner.

import { Hotkey } from "@/components/ui/keys";
import { NoteForm } from "../decisions/note-form";

export function Revise({ runId }: { runId: string }) {
  return (
    <Hotkey value="d">
      <NoteForm
        runId={runId}
        path={["revise"]}
        field="note"
        label="Note to the planner"
        placeholder="Or tell the planner what should change…"
        action="Send back"
      />
    </Hotkey>
  );
}
