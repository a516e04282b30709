// The document around every page.
import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "@xterm/xterm/css/xterm.css";
import "./globals.css";
import type { Metadata, Viewport } from "next";
import type { ReactNode } from "react";
import { Shell } from "@/components/shell/shell";

export const metadata: Metadata = {
  icons: { icon: "/icon.svg", apple: "/icon-180.png" },
  manifest: "/manifest.webmanifest",
  appleWebApp: { title: "Muster", statusBarStyle: "default" },
  referrer: "no-referrer",
};

/** The colours are the top bar's. */
export const viewport: Viewport = {
  themeColor: [
    { media: "(prefers-color-scheme: light)", color: "#ffffff" },
    { media: "(prefers-color-scheme: dark)", color: "#17181c" },
  ],
};

export default function Layout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <body>
        <Shell>{children}</Shell>
      </body>
    </html>
  );
}
