// The answer to a question, which nothing has checked.
import { Ticked } from "@/components/ui/text";

export const UNCHECKED = "This is one agent's reading. No check or oracle has confirmed it.";

export function Answer({ text }: { text: string }) {
  return (
    <blockquote className="written max-h-96 max-w-4xl overflow-y-auto border-edge border-l-2 pl-2.5">
      <Ticked text={text} />
    </blockquote>
  );
}
