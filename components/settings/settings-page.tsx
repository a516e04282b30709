"use client";
import { FullRights, useAccess } from "../client/access";
import { Page } from "../ui/page";
// Settings: the ways in which Muster calls the owner back, and who makes suggestions.
import { PageTitle } from "../ui/page-title";
import { BrowserSettings } from "./browser-settings";
import { Devices } from "./devices/devices";
import { ThisDevice } from "./devices/this-device";
import { DigestSetting } from "./digest-setting";
import { SecondVendorSetting } from "./second-vendor-setting";
import { SuggestionSetting } from "./suggestion-setting";
import { WebhookForm } from "./webhook-form";

export function SettingsPage() {
  const { isDevice } = useAccess();
  return (
    <Page
      title="Settings"
      about="How Muster calls you back, lets your devices in, and suggests. No call back holds a private run's words."
      width="narrow"
    >
      <PageTitle page="Settings" />
      <h2 className="font-semibold">In this browser</h2>
      <p className="mb-2 text-muted text-xs">While a tab of Muster is open, and none is in front.</p>
      <BrowserSettings />
      <h2 className="mt-7 font-semibold">{isDevice ? "This device" : "Phones and other devices"}</h2>
      {isDevice ? <ThisDevice /> : <Devices />}
      <FullRights>
        <h2 className="mt-7 font-semibold">Webhook</h2>
        <p className="mb-2 text-muted text-xs">For when you are away. The server calls it, so it needs no open tab.</p>
        <WebhookForm />
        <DigestSetting />
        <h2 className="mt-7 font-semibold">Suggestions at launch</h2>
        <p className="mb-2 text-muted text-xs">Rules suggest a mode, a team and a compute profile, at no cost.</p>
        <SuggestionSetting />
        <h2 className="mt-7 font-semibold">Review by a second vendor</h2>
        <p className="mb-2 text-muted text-xs">
          When two vendors are ready and the team names no program for its oracle. Your code then goes to both.
        </p>
        <SecondVendorSetting />
      </FullRights>
    </Page>
  );
}
