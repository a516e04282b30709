// Form controls, and the label and hint around one.
import clsx from "clsx";
import { type ComponentProps, type KeyboardEvent, type ReactNode, useId } from "react";

const CONTROL =
  "min-w-0 rounded-md border border-edge bg-surface px-2.5 -outline-offset-1 placeholder:text-muted/80 disabled:opacity-60";

/** `code` is for paths and commands. */
export function Input({ code, className, ...rest }: ComponentProps<"input"> & { code?: boolean }) {
  const verbatim = code && { spellCheck: false, autoCapitalize: "off", autoCorrect: "off" };
  const classes = clsx(CONTROL, "h-8", code && "font-mono text-xs", className);
  return <input autoComplete="off" className={classes} {...verbatim} {...rest} />;
}

export function Select({ small, className, ...rest }: ComponentProps<"select"> & { small?: boolean }) {
  return <select className={clsx(CONTROL, "chevron pr-7", small ? "h-6 text-xs" : "h-8", className)} {...rest} />;
}

/** Ctrl+Enter or Cmd+Enter submits its form. */
export function TextArea({ className, ...rest }: ComponentProps<"textarea">) {
  const submit = (event: KeyboardEvent<HTMLTextAreaElement>) => {
    if (event.key !== "Enter" || event.repeat || !(event.metaKey || event.ctrlKey)) return;
    event.currentTarget.form?.querySelector<HTMLButtonElement>("[type=submit]")?.click();
  };
  return <textarea onKeyDown={submit} className={clsx(CONTROL, "block w-full py-1.5", className)} {...rest} />;
}

type FieldProps = {
  label: string;
  hint?: ReactNode;
  children: (control: { id: string; "aria-describedby": string }) => ReactNode;
};

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="flex flex-col gap-1.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {children({ id, "aria-describedby": `${id}-hint` })}
      <div id={`${id}-hint`} className="wrap-anywhere text-muted text-xs empty:hidden">
        {hint}
      </div>
    </div>
  );
}

/** A form that never loads a page. */
export function Form({ onSubmit, ...rest }: Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit: () => void }) {
  return (
    <form
      {...rest}
      onKeyDown={(event) => {
        // A held Enter that opened a dialog, or chose an action, must not also confirm it.
        if (event.key === "Enter" && event.repeat && !(event.target instanceof HTMLTextAreaElement))
          event.preventDefault();
      }}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    />
  );
}
