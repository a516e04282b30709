// The page for a browser that has no token.
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { Button } from "../ui/button";
import { CopyableCommand } from "../ui/copy";
import { Empty } from "../ui/empty";
import { Failure } from "../ui/notice";
import { PairForm } from "./pair-form";

export function SignedOut({ refusal }: { refusal: unknown }) {
  // Muster itself serves no HTTPS. A tunnel's loopback address looks like its own, so there the owner says which it is.
  const [isDevice, setDevice] = useState(location.protocol === "https:");
  const toPairing = (
    <Button small look="quiet" onClick={() => setDevice(true)}>
      Type a pairing code
    </Button>
  );
  return (
    <main className="flex h-dvh">
      <title>Sign in · Muster</title>
      {isDevice ? (
        <PairForm refusal={refusal} />
      ) : (
        <Empty icon={KeyRound} title="This browser is not signed in" actions={toPairing}>
          <div className="flex flex-col gap-3">
            <p>Run muster again in a terminal, and open the fresh link that it prints. Each link works once.</p>
            <CopyableCommand command="muster" />
            <Failure error={refusal} />
          </div>
        </Empty>
      )}
    </main>
  );
}
