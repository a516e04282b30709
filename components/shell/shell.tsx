"use client";
// What surrounds every page: the sign-in, the data, the top bar.
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { type ReactNode, Suspense, useEffect, useState } from "react";
import { AccessProvider } from "../client/access";
import { LiveProvider } from "../client/live";
import { useSession } from "../client/use-session";
import { dropOldDrafts } from "../ui/use-draft";
import { UnlessClosed } from "./closed-page";
import { LateDecision } from "./late-decision";
import { CallBack } from "./settings/call-back";
import { SignedOut } from "./signed-out";
import { TopBar } from "./top-bar";

/** The server is on loopback, so it is reachable with no network; and a reconnect refetches whatever failed. */
const DEFAULTS = { networkMode: "always", retry: false } as const;

export function Shell({ children }: { children: ReactNode }) {
  const { settled, token, refusal } = useSession();
  const [client] = useState(() => new QueryClient({ defaultOptions: { queries: DEFAULTS, mutations: DEFAULTS } }));
  useEffect(dropOldDrafts, []);
  if (!settled) return <title>Muster</title>;
  if (!token) return <SignedOut refusal={refusal} />;
  return (
    <QueryClientProvider client={client}>
      <LiveProvider token={token}>
        <AccessProvider token={token}>
          <div className="flex h-dvh flex-col">
            <TopBar />
            <main className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">
              <Suspense>
                <UnlessClosed>{children}</UnlessClosed>
              </Suspense>
            </main>
            <LateDecision />
            <CallBack />
          </div>
        </AccessProvider>
      </LiveProvider>
    </QueryClientProvider>
  );
}
