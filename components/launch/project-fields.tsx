// The set-up and the checks: as detected, and editable.
import { Plus, X } from "lucide-react";
import type { LaunchPreview } from "@/server/core/api/views";
import { suiteWarning } from "@/server/core/proof/suites";
import { CheckScope } from "../shared/launch/check-scope";
import { Button } from "../ui/button";
import { Field, Input, TextArea } from "../ui/field";
import { Notice } from "../ui/notice";
import { Ticked } from "../ui/text";
import { CopyFields } from "./copy-fields";
import { type Draft, type DraftCheck, faultOfCheck, withNewCheck } from "./project-draft";

const COLUMNS = "grid grid-cols-[1fr_6rem_2rem] gap-2 sm:grid-cols-[7rem_1fr_6rem_2rem]";
/** A command from a project file may span lines, which an input would silently join. */
const COMMAND = "field-sizing-content min-h-8 resize-none font-mono text-xs";

type Props = { preview: LaunchPreview; draft: Draft; onChange: (draft: Draft) => void };

export function ProjectFields({ preview, draft, onChange }: Props) {
  const { sources, offeredChecks } = preview;
  const offered = offeredChecks.filter(
    (spec) => !draft.checks.some(({ name, command }) => name === spec.name || command === spec.command),
  );
  const unrun = suiteWarning({ suites: preview.project.suites, checks: draft.checks });
  const replace = (key: number, ...by: DraftCheck[]) =>
    onChange({ ...draft, checks: draft.checks.flatMap((check) => (check.key === key ? by : [check])) });
  return (
    <div className="-mx-5 mt-1 flex flex-col gap-4 border-t px-5 pt-5">
      <Field label="Set-up" hint="Makes a fresh worktree usable. Leave it empty if nothing needs installing.">
        {(control) => (
          <TextArea
            {...control}
            rows={1}
            spellCheck={false}
            className={COMMAND}
            value={draft.setup}
            onChange={(event) => onChange({ ...draft, setup: event.target.value })}
          />
        )}
      </Field>
      <fieldset className="flex min-w-0 flex-col gap-2">
        <legend className="font-medium">Checks</legend>
        <p className="text-muted text-xs">
          Muster runs these on a clean checkout of each claim.{" "}
          {sources.length > 0 && <Ticked text={`Detected in ${ticked(sources)}.`} />}
        </p>
        {draft.checks.length === 0 ? (
          <Notice tone="warn">
            With no check, Muster can prove nothing, and the run ships only if you override. Add the command that runs
            your tests.
          </Notice>
        ) : (
          <div aria-hidden className={`${COLUMNS} -mb-1 text-muted text-xs max-sm:hidden`}>
            <span>Name</span>
            <span>Command</span>
            <span>Timeout (s)</span>
          </div>
        )}
        {draft.checks.map((check, index) => (
          <CheckFields
            key={check.key}
            check={check}
            number={index + 1}
            fault={faultOfCheck(check, draft)}
            onReplace={(...by) => replace(check.key, ...by)}
          />
        ))}
        {unrun && (
          <Notice tone="warn">
            <Ticked text={unrun} />
          </Notice>
        )}
        <div className="flex flex-wrap gap-2">
          <Button small look="quiet" onClick={() => onChange(withNewCheck(draft))}>
            <Plus aria-hidden /> Add check
          </Button>
          {offered.map((spec) => (
            <Button key={spec.name} small title={spec.command} onClick={() => onChange(withNewCheck(draft, spec))}>
              <Plus aria-hidden /> Add your {spec.name} hook as a check
            </Button>
          ))}
        </div>
      </fieldset>
      <CopyFields preview={preview} copy={draft.copy} onChange={(copy) => onChange({ ...draft, copy })} />
    </div>
  );
}

function ticked(paths: string[]): string {
  return paths.map((path) => `\`${path}\``).join(", ");
}

type CheckProps = { check: DraftCheck; number: number; fault: string | null; onReplace: (...by: DraftCheck[]) => void };

function CheckFields({ check, number, fault, onReplace }: CheckProps) {
  const bind = (field: "name" | "command" | "timeout") => ({
    "aria-label": `Check ${number} ${field}`,
    placeholder: field,
    required: true,
    value: check[field],
    onChange: (event: { target: { value: string } }) => onReplace({ ...check, [field]: event.target.value }),
  });
  return (
    <div className={COLUMNS}>
      <Input {...bind("name")} />
      <TextArea
        {...bind("command")}
        rows={1}
        spellCheck={false}
        className={`${COMMAND} max-sm:order-last max-sm:col-span-full`}
      />
      <Input {...bind("timeout")} type="number" min={0} step="any" />
      <Button look="quiet" className="px-0!" aria-label={`Remove check ${number}`} onClick={() => onReplace()}>
        <X aria-hidden />
      </Button>
      <div className="col-span-full -mt-1 empty:hidden max-sm:order-last sm:col-start-2">
        {fault && (
          <p role="status" className="text-bad text-xs">
            {fault}
          </p>
        )}
        {check.spec && <CheckScope spec={check.spec} />}
      </div>
    </div>
  );
}
