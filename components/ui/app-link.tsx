"use client";
// A link within the dashboard. One that changes only the query stays on its page.
import Link from "next/link";
import { useRouter } from "next/navigation";
import { type ComponentProps, useCallback } from "react";
import { pushView } from "../client/page-query";

export type AppLinkProps = Omit<ComponentProps<typeof Link>, "href"> & { href: string };

const isOnPage = (href: string) => new URL(href, location.href).pathname === location.pathname;

/** Goes where an `AppLink` would. */
export function useGo(): (href: string) => void {
  const router = useRouter();
  return useCallback((href) => (isOnPage(href) ? pushView(href) : router.push(href)), [router]);
}

export function AppLink({ href, ...rest }: AppLinkProps) {
  const stayOnPage = (event: { preventDefault(): void }) => {
    if (!isOnPage(href)) return;
    event.preventDefault();
    pushView(href);
  };
  return <Link href={href} prefetch={false} onNavigate={stayOnPage} {...rest} />;
}
