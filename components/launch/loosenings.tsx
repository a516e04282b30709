// What a project's own rules allow beyond the defaults. They apply only once the owner accepts them.
import type { LaunchPreview } from "@/server/core/api/views";
import { useGrantCommand } from "../client/queries";
import { Button } from "../ui/button";
import { Failure, Notice } from "../ui/notice";
import { Ticked } from "../ui/text";
import { StatusLine } from "../ui/tone";

export function Loosenings({ repo, lines, accepted }: LaunchPreview["loosenings"] & { repo: string }) {
  const accept = useGrantCommand<{ repo: string; lines: string[] }>("/api/rules/accept");
  if (lines.length === 0) return null;
  const list = (
    <ul className="written list-disc space-y-0.5 pl-4 marker:text-edge">
      {[...new Set(lines)].map((line) => (
        <li key={line}>
          <Ticked exact text={line} />
        </li>
      ))}
    </ul>
  );
  return (
    <section aria-label="Project rules" className="flex flex-col gap-1.5">
      <h2 className="font-medium">Project rules</h2>
      {accepted ? (
        <>
          <StatusLine tone="good" text="Accepted, until they change or you revoke them under Grants." />
          <div className="pl-5.5">{list}</div>
        </>
      ) : (
        <Notice tone="warn">
          <div className="flex flex-col items-start gap-2 pb-1">
            <p>
              <span className="font-medium">These are not applied until you accept them.</span>{" "}
              <Ticked text="`.muster/muster.yaml` loosens the defaults to:" />
            </p>
            {list}
            <Button disabled={accept.isPending} onClick={() => accept.mutate({ repo, lines })}>
              Accept
            </Button>
          </div>
        </Notice>
      )}
      <Failure error={accept.error} />
    </section>
  );
}
