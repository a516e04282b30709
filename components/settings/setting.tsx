// One setting: what it is on the left, its controls on the right.
import { type ReactNode, useId } from "react";

type Props = { title: string; about: ReactNode; on: boolean; disabled?: boolean; trial: ReactNode };

export function Setting({ title, about, on, disabled, trial, onChange }: Props & { onChange: (on: boolean) => void }) {
  const id = useId();
  return (
    <div className="flex items-center gap-3 px-4 py-3">
      <div className="min-w-0 flex-1">
        <label htmlFor={id} className="font-medium">
          {title}
        </label>
        <p id={`${id}-about`} className="text-muted text-xs">
          {about}
        </p>
      </div>
      {trial}
      <button
        id={id}
        type="button"
        role="switch"
        aria-checked={on}
        aria-describedby={`${id}-about`}
        disabled={disabled}
        className="group h-5 w-8.5 shrink-0 rounded-full bg-edge p-0.5 transition-colors disabled:opacity-50 aria-checked:bg-accent-fill"
        onClick={() => onChange(!on)}
      >
        <span className="block size-4 rounded-full bg-white shadow-sm transition-transform group-aria-checked:translate-x-3.5" />
      </button>
    </div>
  );
}
