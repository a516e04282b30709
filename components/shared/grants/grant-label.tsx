// What a grant covers.

import { Exact, Ticked } from "@/components/ui/text";
import { describeCovers, type Grant } from "@/server/core/model/grant";

export function GrantLabel({ grant: { kind, label, covers } }: { grant: Pick<Grant, "kind" | "label" | "covers"> }) {
  if (kind === "exact") {
    return (
      <pre className="written max-h-24 overflow-y-auto text-xs leading-5">
        <Exact text={label} />
      </pre>
    );
  }
  const lines = covers.length > 0 ? covers.map((cover) => describeCovers([cover])) : label.split(/; (?=[A-Z])/);
  return [...new Set(lines)].map((line) => (
    <p key={line} className="written first-letter:uppercase">
      <Ticked exact text={line} />
    </p>
  ));
}
