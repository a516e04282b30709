// The page for a browser that has no token.
import { KeyRound } from "lucide-react";
import { CopyableCommand } from "../ui/copy";
import { Empty } from "../ui/empty";
import { Failure } from "../ui/notice";

export function SignedOut({ refusal }: { refusal: unknown }) {
  return (
    <main className="flex h-dvh">
      <title>Sign in · Muster</title>
      <Empty icon={KeyRound} title="This browser is not signed in">
        <div className="flex flex-col gap-3">
          <p>Run muster again in a terminal, and open the fresh link that it prints. Each link works once.</p>
          <CopyableCommand command="muster" />
          <Failure error={refusal} />
        </div>
      </Empty>
    </main>
  );
}
