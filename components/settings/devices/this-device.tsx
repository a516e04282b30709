// On a paired device: its name, and what it may do.
import { useAccess } from "@/components/client/access";

export function ThisDevice() {
  const { device, isLimited } = useAccess();
  if (!device) return null;
  return (
    <div className="card mt-2 flex flex-col gap-1 px-4 py-3">
      <p className="wrap-anywhere font-medium">Paired as {device.name}</p>
      <p className="text-muted">
        {isLimited
          ? "It can read, decide, answer and land. It cannot type in terminals, launch, queue, or change settings and grants."
          : "It has full rights, but cannot pair or revoke devices."}{" "}
        You change its rights, or revoke it, in Settings on the computer that runs Muster.
      </p>
      <p className="text-muted">
        To install Muster, choose Add to Home Screen in the browser's menu. On an iPhone, the installed app asks for a
        pairing code of its own.
      </p>
    </div>
  );
}
