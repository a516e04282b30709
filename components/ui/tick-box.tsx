// A tick box with its label, for picking some of a list.
import type { ReactNode } from "react";

type Props = {
  value: string;
  fixed?: boolean;
  picked: string[];
  onChange: (picked: string[]) => void;
  children: ReactNode;
};

/** A `fixed` one is ticked, and stays so. */
export function TickBox({ value, fixed, picked, onChange, children }: Props) {
  return (
    <label className="flex min-w-0 items-start gap-2">
      <span className="flex h-lh shrink-0 items-center">
        <input
          type="checkbox"
          className="size-3.5 accent-accent-fill"
          checked={fixed || picked.includes(value)}
          disabled={fixed}
          onChange={({ target }) => onChange(target.checked ? [...picked, value] : picked.filter((v) => v !== value))}
        />
      </span>
      <span className="wrap-anywhere min-w-0">{children}</span>
    </label>
  );
}
