"use client";
// Shown in place of a page that threw while it was drawn.
import { TriangleAlert } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";

export default function PageError({ error }: { error: Error }) {
  const reload = <Button onClick={() => location.reload()}>Reload</Button>;
  return (
    <Empty icon={TriangleAlert} title="This page could not be shown" actions={reload}>
      Your runs are not affected. The error was: {error.message}
    </Empty>
  );
}
