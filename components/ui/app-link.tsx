"use client";
// A link within the dashboard. One that changes only the query needs no request, so it works while disconnected.
import Link from "next/link";
import type { ComponentProps } from "react";

export type AppLinkProps = Omit<ComponentProps<typeof Link>, "href"> & { href: string };

export function AppLink({ href, ...rest }: AppLinkProps) {
  const stayOnPage = (event: { preventDefault(): void }) => {
    if (new URL(href, location.href).pathname !== location.pathname) return;
    event.preventDefault();
    history.pushState(null, "", href);
  };
  return <Link href={href} prefetch={false} onNavigate={stayOnPage} {...rest} />;
}
