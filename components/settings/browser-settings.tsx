// The desktop notifications and the sound, which each browser sets for itself.
import { useEffect, useState } from "react";
import { chime, notify, type Permission, permission, useAlerts } from "../shared/settings/alerts";
import { Button } from "../ui/button";
import { Setting } from "./setting";

const PERMISSIONS: Record<Permission, string> = {
  granted: "One for each new request, question or finished run. A click opens the run.",
  default: "One for each new request, question or finished run. Your browser will ask for permission.",
  denied: "Blocked by this browser. Allow notifications in the site settings, left of the address bar.",
  unsupported: "This browser cannot show them. Use the sound or the webhook instead.",
};

export function BrowserSettings() {
  const [{ desktop, sound }, update] = useAlerts();
  const [allowed, setAllowed] = useState(permission);
  useEffect(() => {
    // The site settings are another window, so a change there shows when this one is back in front.
    const read = () => setAllowed(permission());
    window.addEventListener("focus", read);
    return () => window.removeEventListener("focus", read);
  }, []);
  const notifying = desktop && allowed === "granted";
  const setDesktop = async (on: boolean) => {
    if (on) setAllowed(await Notification.requestPermission());
    update((now) => ({ ...now, desktop: on }));
  };
  const sample = () => notify("Muster can reach you here", { body: "This is how a request will appear." });
  return (
    <div className="card divide-y">
      <Setting
        title="Desktop notifications"
        about={PERMISSIONS[allowed]}
        on={notifying}
        disabled={allowed === "denied" || allowed === "unsupported"}
        onChange={setDesktop}
        trial={
          notifying && (
            <Button small look="quiet" onClick={sample}>
              Show one
            </Button>
          )
        }
      />
      <Setting
        title="Sound"
        about="Two soft notes. A browser plays them only once you have clicked or typed in the tab."
        on={sound}
        onChange={(on) => update((now) => ({ ...now, sound: on }))}
        trial={
          <Button small look="quiet" onClick={chime}>
            Play it
          </Button>
        }
      />
    </div>
  );
}
