// Which hosts the run's commands may reach.
import { ChevronRight } from "lucide-react";
import { CopyButton } from "../ui/copy";
import { Field, Select, TextArea } from "../ui/field";
import { CauseAndFix, Notice } from "../ui/notice";
import { CodeBlock, Ticked } from "../ui/text";
import { type Network, type NetworkDraft, networkYaml } from "./network-draft";

const HINTS: Record<NetworkDraft["reach"], string> = {
  any: "Commands can reach the internet, and this machine's services.",
  hosts: "One on each line. An agent's first connection to another host asks you.",
  none: "An agent's command gets the network only if you approve it.",
};

type Props = {
  draft: NetworkDraft;
  network: Network;
  hasSandbox: boolean;
  isRemembered: boolean;
  onChange: (draft: NetworkDraft) => void;
};

export function NetworkField({ draft, network, hasSandbox, isRemembered, onChange }: Props) {
  const reach = hasSandbox ? draft.reach : "any";
  const [cause, fix = ""] = network.faults;
  const hint = hasSandbox
    ? `${HINTS[reach]}${isRemembered ? " You chose this at an earlier launch." : ""}`
    : "Only the sandbox can limit the network, and this run would have none.";
  return (
    <div className="flex flex-col gap-1.5">
      <Field
        label="Network"
        hint={
          cause ? (
            <Notice tone="warn">
              <CauseAndFix cause={cause} fix={fix} />
            </Notice>
          ) : (
            hint
          )
        }
      >
        {(control) => (
          <>
            <Select
              {...control}
              disabled={!hasSandbox}
              value={reach}
              onChange={({ target }) => onChange({ ...draft, reach: target.value as NetworkDraft["reach"] })}
            >
              <option value="any">Any host</option>
              <option value="hosts">Only these hosts</option>
              <option value="none">None</option>
            </Select>
            {reach === "hosts" && (
              <TextArea
                aria-label="Hosts"
                aria-describedby={control["aria-describedby"]}
                aria-invalid={cause !== undefined}
                spellCheck={false}
                autoCapitalize="off"
                placeholder={"example.org\n*.example.com\nlocalhost:5432"}
                className="field-sizing-content max-h-56 min-h-16 resize-none font-mono text-xs"
                value={draft.hosts}
                onChange={({ target }) => onChange({ ...draft, hosts: target.value })}
              />
            )}
          </>
        )}
      </Field>
      {network.isOwn && network.setting !== undefined && <Permanent yaml={networkYaml(network.setting)} />}
    </div>
  );
}

function Permanent({ yaml }: { yaml: string }) {
  return (
    <details className="group text-xs">
      <summary className="flex items-center gap-1 text-muted">
        <ChevronRight aria-hidden className="size-3 shrink-0 group-open:rotate-90" />
        Make this the project's setting
      </summary>
      <div className="mt-1 mb-1 flex items-center justify-between gap-2 text-muted">
        <p>
          <Ticked text="Add this to `.muster/muster.yaml`:" />
        </p>
        <CopyButton text={yaml} label="Copy the YAML" />
      </div>
      <CodeBlock whole>{yaml}</CodeBlock>
    </details>
  );
}
