// Buttons, and links that look like them.
import clsx from "clsx";
import type { ComponentProps } from "react";
import { AppLink, type AppLinkProps } from "./app-link";

const LOOKS = {
  primary: "border-transparent bg-accent-fill text-white hover:brightness-110",
  plain: "border-edge bg-surface hover:bg-sunken",
  danger: "border-edge bg-surface text-bad hover:bg-bad/10",
  quiet: "border-transparent text-muted hover:bg-sunken hover:text-ink",
};

export type Look = { look?: keyof typeof LOOKS; small?: boolean };

function classes({ look = "plain", small }: Look, extra?: string): string {
  return clsx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md border font-medium",
    "transition-colors disabled:pointer-events-none disabled:opacity-50",
    small ? "h-6 px-1.5 text-xs [&>svg]:size-3" : "h-8 px-3 [&>svg]:size-3.5",
    LOOKS[look],
    extra,
  );
}

export function Button({ look, small, className, ...rest }: Look & ComponentProps<"button">) {
  return <button type="button" className={classes({ look, small }, className)} {...rest} />;
}

export function ButtonLink({ look, small, className, ...rest }: Look & AppLinkProps) {
  return <AppLink className={classes({ look, small }, className)} {...rest} />;
}
