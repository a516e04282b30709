"use client";
// The page around the launch form, which it prefills from the address.
import { useSearchParams } from "next/navigation";
import { useHome } from "../client/queries";
import { PageTitle } from "../shell/page-title";
import { Loading } from "../ui/empty";
import { LaunchForm } from "./launch-form";

export function LaunchPage() {
  const params = useSearchParams();
  const home = useHome();
  const repo = params.get("repo") ?? home.data?.dir ?? "";
  return (
    <div className="mx-auto w-full max-w-5xl px-4 py-8">
      <PageTitle page="New run" />
      <h1 className="font-semibold text-[15px]">New run</h1>
      <p className="mb-5 text-muted">
        The team works in worktrees of its own. Your checkout changes only when you land.
      </p>
      {home.isFetched ? (
        <LaunchForm key={params.toString()} prefill={{ repo, goal: params.get("goal") ?? "" }} />
      ) : (
        <Loading what="the form" />
      )}
    </div>
  );
}
