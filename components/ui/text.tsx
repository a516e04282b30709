// Ways to show what an agent or a person wrote. All of it stays text.
import clsx from "clsx";
import { Fragment, type ReactNode, useState } from "react";
import { attachmentsIn, withoutAttachments } from "@/server/core/model/attachment";
import { plain, short } from "@/server/core/text";
import { AttachmentChip } from "./attachment";

/** Sets `backticked` parts as code. `exact` is for text that the owner decides on: see `Exact`. */
export function Ticked({ text, exact }: { text: string; exact?: boolean }) {
  const draw = (part: string) => (exact ? <Exact text={part} /> : part);
  const code = (part: string) => <code className="rounded bg-ink/6 px-1 text-[0.92em]">{draw(part)}</code>;
  return splitOn(exact ? text : plain(text), /`([^`\n]+)`/, code, draw);
}

/** Controls, direction overrides, zero-width characters and odd spaces: whatever could disguise a command. */
const UNSEEN = /((?![\n\t ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}])/u;

/** Spells out each character that would otherwise be invisible, or would reorder its neighbours. */
export function Exact({ text }: { text: string }) {
  return splitOn(text, UNSEEN, (character) => (
    <span
      title="An invisible character"
      className="mx-px rounded-sm border border-bad/50 px-0.5 text-[0.85em] text-bad"
    >
      U+{character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}
    </span>
  ));
}

type Draw = (part: string) => ReactNode;

/** `pattern` has one group, which `match` is given; `between` is given the rest. */
function splitOn(text: string, pattern: RegExp, match: Draw, between: Draw = (part) => part): ReactNode {
  return text
    .split(pattern)
    .map((part, index) => <Fragment key={index}>{(index % 2 ? match : between)(part)}</Fragment>);
}

const FOLD = { characters: 600, lines: 8 };

/** Prose, folded when it is long. */
export function Prose({ text: written, className }: { text: string; className?: string }) {
  const [text, attachments] = [withoutAttachments(plain(written)), attachmentsIn(written)];
  const [whole, setWhole] = useState(false);
  const start = text.slice(0, FOLD.characters).split("\n", FOLD.lines).join("\n");
  const long = start.length < text.trimEnd().length;
  return (
    <p className={clsx("written", className)}>
      <Ticked text={long && !whole ? `${start.trimEnd()}…` : text.trimEnd()} />
      {long && (
        <button type="button" className="link ml-1.5 whitespace-nowrap" onClick={() => setWhole(!whole)}>
          {whole ? "Show less" : "Show all"}
        </button>
      )}
      {attachments.length > 0 && (
        <span className="flex flex-wrap gap-x-1.5">
          {attachments.map((each) => (
            <AttachmentChip key={each.id + each.name} {...each} />
          ))}
        </span>
      )}
    </p>
  );
}

export function Bullets({ items, className }: { items: string[]; className?: string }) {
  return (
    <ul className={clsx("list-disc space-y-0.5 pl-4 marker:text-edge", className)}>
      {[...new Set(items)].map((item) => (
        <li key={item}>
          <Prose text={item} />
        </li>
      ))}
    </ul>
  );
}

/** A long one scrolls, unless it must be seen `whole`. */
export function CodeBlock({ whole, children }: { whole?: boolean; children: ReactNode }) {
  return (
    <pre className={clsx("written rounded-md bg-sunken px-3 py-2 text-xs", !whole && "max-h-56 overflow-auto")}>
      {children}
    </pre>
  );
}

export function Commit({ id }: { id: string }) {
  return (
    <code title={id} className="text-xs">
      {short(id)}
    </code>
  );
}
