// The pages that the top bar and the palette lead to.
import { Factory, Inbox, KeyRound, ListOrdered, ScrollText, Settings, Sunrise, Users } from "lucide-react";
import { auditUrl, factoriesUrl, GRANTS_URL, morningUrl, queueUrl, SETTINGS_URL, teamsUrl } from "../client/urls";

/** Those that show one repository keep to `repo`. */
export const placesIn = (repo: string | undefined) => [
  { name: "Needs you", href: "/", icon: Inbox },
  { name: "Morning", href: morningUrl(), icon: Sunrise },
  { name: "Queue", href: queueUrl(), icon: ListOrdered },
  { name: "Teams", href: teamsUrl({ repo }), icon: Users },
  { name: "Factories", href: factoriesUrl({ repo }), icon: Factory },
  { name: "Grants", href: GRANTS_URL, icon: KeyRound },
  { name: "Audit", href: auditUrl(), icon: ScrollText },
  { name: "Settings", href: SETTINGS_URL, icon: Settings },
];
