// A limit that is reached. Raising it resumes the work.
import { Gauge } from "lucide-react";
import { useState } from "react";
import { useCommand } from "@/components/client/queries";
import { Button } from "@/components/ui/button";
import { Form, Input } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import type { RaiseInput } from "@/server/core/api/inputs";
import { describeMeter } from "@/server/core/workflow/budget";
import { MEASURES, suggestedLimit } from "../limits/measures";
import { Actions, Card, type CardProps } from "./card";

export function LimitCard({ need: { runId, at, meter } }: CardProps<"limit">) {
  const { seat, measure } = meter;
  const raise = useCommand<RaiseInput>(runId, "limits");
  const [typed, setTyped] = useState<string | null>(null);
  const value = typed ?? `${suggestedLimit(meter)}`;
  const title = `${seat ?? "The run"} is paused at its limit on ${MEASURES[measure].name.toLowerCase()}`;
  return (
    <Card icon={Gauge} tone="warn" title={title} at={at}>
      <p className="text-muted">{describeMeter(meter)} Raise the limit, and the work goes on where it paused.</p>
      <Form onSubmit={() => raise.mutate({ seat, measure, limit: Number(value) })}>
        <Actions>
          <Input
            required
            type="number"
            {...MEASURES[measure].range}
            aria-label="New limit"
            className="w-28"
            value={value}
            onChange={({ target }) => setTyped(target.value)}
          />
          <span className="mr-1 text-muted">{measure === "cost" ? "US dollars" : measure}</span>
          <Button hotkey="a" type="submit" look="primary" disabled={raise.isPending}>
            Raise and resume
          </Button>
          <Button
            hotkey="w"
            look="quiet"
            disabled={raise.isPending}
            onClick={() => raise.mutate({ seat, measure, limit: null })}
          >
            Remove the limit
          </Button>
        </Actions>
      </Form>
      <Failure error={raise.error} />
    </Card>
  );
}
