// A file's text with numbered lines, of which the faulty one is marked.
import clsx from "clsx";
import type { ComponentProps } from "react";

type Props = Omit<ComponentProps<"textarea">, "onChange"> & {
  value: string;
  fault: { line: number | null; cause: string } | null;
  onChange: (text: string) => void;
};

/** An unseen copy of the text lies under the field. It wraps alike, and so sizes the field and places the numbers. */
export function LineEditor({ value, fault, onChange, className, ...rest }: Props) {
  return (
    <div className={clsx("overflow-y-auto font-mono text-xs", className)}>
      <div className="relative min-h-full">
        <div aria-hidden className="min-h-40 py-2">
          {value.split("\n").map((line, index) => {
            const cause = index + 1 === fault?.line && fault.cause;
            return (
              <div key={index} className={clsx("flex pr-2", cause ? "bg-bad/8 text-bad" : "text-muted")}>
                <span className="w-10 shrink-0 pr-3 text-right">{index + 1}</span>
                <span className="written invisible min-w-0">{line}</span>
                {cause && (
                  <span
                    data-cause={cause}
                    className="flex-1 truncate indent-6 font-sans after:content-[attr(data-cause)]"
                  />
                )}
              </div>
            );
          })}
        </div>
        <textarea
          aria-invalid={fault !== null}
          spellCheck={false}
          autoCapitalize="off"
          autoCorrect="off"
          className="written absolute inset-0 size-full resize-none overflow-hidden py-2 pr-2 pl-10 outline-none"
          value={value}
          onChange={({ target }) => onChange(target.value)}
          {...rest}
        />
      </div>
    </div>
  );
}
