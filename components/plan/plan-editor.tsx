// A plan's Markdown with numbered lines, of which the faulty one is marked.
import clsx from "clsx";

type Props = { markdown: string; faulty: number | null; onChange: (markdown: string) => void };

/** An unseen copy of the text lies under the field. It wraps alike, and so sizes the field and places the numbers. */
export function PlanEditor({ markdown, faulty, onChange }: Props) {
  return (
    <div className="max-h-[28rem] overflow-y-auto rounded-md border border-edge font-mono text-xs focus-within:border-accent">
      <div className="relative">
        <div aria-hidden className="min-h-40 py-2">
          {markdown.split("\n").map((line, index) => (
            <div key={index} className={clsx("flex pr-2", index + 1 === faulty ? "bg-bad/12 text-bad" : "text-muted")}>
              <span className="w-10 shrink-0 pr-3 text-right">{index + 1}</span>
              <span className="written invisible min-w-0">{line}</span>
            </div>
          ))}
        </div>
        <textarea
          aria-label="Plan as Markdown"
          aria-invalid={faulty !== null}
          spellCheck={false}
          autoCapitalize="off"
          className="written absolute inset-0 size-full resize-none overflow-hidden py-2 pr-2 pl-10 outline-none"
          value={markdown}
          onChange={({ target }) => onChange(target.value)}
        />
      </div>
    </div>
  );
}
