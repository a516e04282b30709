// A pull request that Muster cannot go on with: the forge refuses it, or its rounds are used up.
import { GitPullRequest } from "lucide-react";
import { useState } from "react";
import { useCommand } from "@/components/client/queries";
import { Button } from "@/components/ui/button";
import { Form, Input } from "@/components/ui/field";
import { CauseAndFix, Failure } from "@/components/ui/notice";
import { Bullets } from "@/components/ui/text";
import type { FollowInput, LookInput } from "@/server/core/api/forge";
import { MORE_ROUNDS } from "@/server/core/model/forge";
import { plural } from "@/server/core/text";
import { ForgeLink } from "../forge/forge-link";
import { Actions, Card, type CardProps } from "./card";

export function ForgeFaultCard({ need: { runId, at, url, fault } }: CardProps<"forge">) {
  const look = useCommand<LookInput>(runId, "pull-request", "look");
  const follow = useCommand<FollowInput>(runId, "pull-request", "follow");
  const [token, setToken] = useState("");
  const isPending = look.isPending || follow.isPending;
  const failsAlike = look.error?.message === fault.error;
  return (
    <Card icon={GitPullRequest} tone="bad" title={`The pull request cannot be ${url ? "followed" : "opened"}`} at={at}>
      <CauseAndFix cause={fault.error} fix={fault.fix} />
      <Form onSubmit={() => look.mutate({ token: token.trim() || undefined })}>
        <Actions>
          {fault.variable && (
            <Input
              code
              type="password"
              aria-label="New token"
              placeholder="New token"
              className="w-64"
              value={token}
              onChange={({ target }) => setToken(target.value)}
            />
          )}
          <Button hotkey="a" type="submit" look="primary" disabled={isPending}>
            Try again
          </Button>
          <Button hotkey="d" look="quiet" disabled={isPending} onClick={() => follow.mutate({ follow: false })}>
            {url ? "Stop following" : "Open no pull request"}
          </Button>
          {failsAlike && (
            <span role="alert" className="text-bad text-xs">
              It failed again in the same way.
            </span>
          )}
        </Actions>
      </Form>
      {fault.variable && (
        <p className="text-muted text-xs">
          You can also paste it above. The server then keeps it in memory, until it exits.
        </p>
      )}
      <Failure error={follow.error ?? (failsAlike ? null : look.error)} />
    </Card>
  );
}

export function ForgeRoundsCard({ need: { runId, at, url, rounds, titles } }: CardProps<"forge-rounds">) {
  const follow = useCommand<FollowInput>(runId, "pull-request", "follow");
  return (
    <Card
      icon={GitPullRequest}
      tone="warn"
      title={`The pull request has used up its ${plural(rounds, "round")}`}
      at={at}
    >
      <p className="text-muted">
        On <ForgeLink url={url}>the pull request</ForgeLink>, this waits for the team:
      </p>
      <Bullets items={titles} />
      <Actions>
        <Button
          hotkey="a"
          look="primary"
          disabled={follow.isPending}
          onClick={() => follow.mutate({ rounds: rounds + MORE_ROUNDS })}
        >
          Allow {MORE_ROUNDS} more rounds
        </Button>
        <Button hotkey="d" look="quiet" disabled={follow.isPending} onClick={() => follow.mutate({ follow: false })}>
          Stop following
        </Button>
      </Actions>
      <Failure error={follow.error} />
    </Card>
  );
}
