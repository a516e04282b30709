"use client";
// Buttons, and links that look like them.
import clsx from "clsx";
import { type ComponentProps, type MouseEvent, type ReactNode, useContext } from "react";
import { useIsClosed } from "../client/access";
import { AppLink, type AppLinkProps } from "./app-link";
import { Hotkey, KeyHint } from "./keys";

const LOOKS = {
  primary: "border-transparent bg-accent-fill text-white hover:brightness-110",
  plain: "border-edge bg-surface hover:bg-sunken",
  danger: "border-edge bg-surface text-bad hover:bg-bad/10",
  quiet: "border-transparent text-muted hover:bg-sunken hover:text-ink",
};

export type Look = { look?: keyof typeof LOOKS; small?: boolean };

/** `hotkey` is the letter that presses it while its card in "Needs you" has the focus. */
type Props = Look & { hotkey?: string; className?: string; children?: ReactNode };

function useButton<Rest extends Props>({ look = "plain", small, hotkey, className, children, ...rest }: Rest) {
  const inherited = useContext(Hotkey);
  const key = hotkey ?? inherited;
  return {
    ...rest,
    "aria-keyshortcuts": key,
    className: clsx(
      "inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md border font-medium",
      "transition-colors disabled:pointer-events-none disabled:opacity-50",
      small ? "h-6 px-1.5 text-xs [&>svg]:size-3" : "h-8 px-3 [&>svg]:size-3.5",
      LOOKS[look],
      className,
    ),
    children: (
      <>
        {children}
        {key && <KeyHint hotkey={key} />}
      </>
    ),
  };
}

export function Button(props: Props & ComponentProps<"button">) {
  // The second click of a double click would act again, or on whatever the first has put there. Quiet buttons may be tapped on.
  const once = (event: MouseEvent) => {
    if (event.detail < 2 || props.look === "quiet") return;
    event.preventDefault();
    event.stopPropagation();
  };
  return <button type="button" onClickCapture={once} {...useButton(props)} />;
}

/** One that leads to a page which this device may not use is left out. */
export function ButtonLink(props: Props & AppLinkProps) {
  const link = useButton(props);
  return useIsClosed()(props.href) ? null : <AppLink {...link} />;
}
