// What this browser may do. The server enforces it; pages read it so that they offer nothing that would be refused.
import { useQuery } from "@tanstack/react-query";
import { createContext, type ReactNode, useContext, useMemo } from "react";
import { DEVICE_TOKEN_PREFIX, type Device } from "@/server/core/model/device";
import { get } from "./http";

/** `device` is null for the owner's own browser, and until the server has answered. */
type Access = { isDevice: boolean; isLimited: boolean; device: Device | null };

const AccessContext = createContext<Access>({ isDevice: false, isLimited: false, device: null });

export function useAccess(): Access {
  return useContext(AccessContext);
}

export function AccessProvider({ token, children }: { token: string; children: ReactNode }) {
  const isDevice = token.startsWith(DEVICE_TOKEN_PREFIX);
  const queryFn = () => get<{ device: Device }>("/api/device");
  const device = useQuery({ queryKey: ["devices", token], queryFn, enabled: isDevice }).data?.device ?? null;
  const access = useMemo(
    () => ({ isDevice, device, isLimited: isDevice && device?.rights !== "full" }),
    [isDevice, device],
  );
  return <AccessContext value={access}>{children}</AccessContext>;
}

/** Left out on a device that may only read, decide, answer and land. */
export function FullRights({ children }: { children: ReactNode }) {
  return useAccess().isLimited ? null : children;
}

/** The pages that only launch, queue or edit. */
const NEED_FULL_RIGHTS = /^\/(launch|teams|factories|intake)\b|^\/queue\/\?add\b/;

/** Gives the test of whether a page is closed to this browser. */
export function useIsClosed(): (href: string) => boolean {
  const { isLimited } = useAccess();
  return (href) => isLimited && NEED_FULL_RIGHTS.test(href);
}
