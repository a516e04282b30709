// Starts the demo, a rehearsal on a sample repository, and opens it.

import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useRouter } from "next/navigation";
import { FullRights } from "@/components/client/access";
import { post } from "@/components/client/http";
import { runUrl } from "@/components/client/urls";
import { Button } from "@/components/ui/button";
import { Failure } from "@/components/ui/notice";

export function DemoButton() {
  const router = useRouter();
  const demo = useMutation({
    mutationFn: () => post<{ id: string }>("/api/demo"),
    onSuccess: ({ id }) => router.push(runUrl(id)),
  });
  return (
    <FullRights>
      <Button disabled={demo.isPending || demo.isSuccess} onClick={() => demo.mutate()}>
        <Play aria-hidden /> Try the demo
      </Button>
      <Failure error={demo.error} />
    </FullRights>
  );
}
