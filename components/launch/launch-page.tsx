"use client";
// The page around the launch form, which it prefills from the address.

import { usePageQuery } from "../client/page-query";
import { useHome } from "../client/queries";
import { Awaited, Page } from "../ui/page";
import { PageTitle } from "../ui/page-title";
import { LaunchForm } from "./launch-form";

export function LaunchPage() {
  const params = usePageQuery();
  const home = useHome();
  const repo = params.get("repo") ?? home.data?.dir ?? "";
  return (
    <Page title="New run" about="The team works in worktrees of its own. Your checkout changes only when you land.">
      <PageTitle page="New run" />
      {home.data ? (
        <LaunchForm
          key={params.toString()}
          prefill={{ repo, goal: params.get("goal") ?? "", team: params.get("team") ?? "pair" }}
        />
      ) : (
        <Awaited what="the form" query={home} />
      )}
    </Page>
  );
}
