// How this browser calls the owner back: its two switches, the notification and the sound.
import { z } from "zod";
import { useStored } from "@/components/ui/use-stored";

const Alerts = z.object({ desktop: z.boolean().default(false), sound: z.boolean().default(false) });

export function useAlerts() {
  return useStored("muster.alerts", Alerts);
}

export type Permission = NotificationPermission | "unsupported";

export function permission(): Permission {
  return "Notification" in window ? Notification.permission : "unsupported";
}

/** Null where the browser shows none; on Android, only a service worker may. */
export function notify(title: string, options: NotificationOptions): Notification | null {
  if (permission() !== "granted") return null;
  try {
    return new Notification(title, { icon: "/icon.svg", ...options });
  } catch {
    return null;
  }
}

/** A rising fifth, in hertz. */
const NOTES = [587.33, 880];
const SECONDS = { apart: 0.12, ring: 0.5 };

export function chime(): void {
  const audio = new AudioContext();
  NOTES.forEach((frequency, index) => {
    const start = audio.currentTime + index * SECONDS.apart;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(0.15, start + 0.01);
    volume.gain.exponentialRampToValueAtTime(0.001, start + SECONDS.ring);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + SECONDS.ring);
    if (index === NOTES.length - 1) tone.onended = () => void audio.close();
  });
}
