"use client";
import { TriangleAlert } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
// Shown in place of a page that threw while it was drawn.
import { dropAllDrafts } from "@/components/ui/use-draft";

export default function PageError({ error }: { error: Error }) {
  // A damaged draft would break its page after every reload.
  const startOver = () => {
    dropAllDrafts();
    location.reload();
  };
  const actions = (
    <>
      <Button onClick={() => location.reload()}>Reload</Button>
      <Button look="quiet" onClick={startOver}>
        Discard all drafts and reload
      </Button>
    </>
  );
  return (
    <Empty icon={TriangleAlert} title="This page could not be shown" actions={actions}>
      Your runs are not affected. The error was: {error.message}
    </Empty>
  );
}
