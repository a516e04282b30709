// The dashboard is a static export, which Muster's own server serves.
import type { NextConfig } from "next";

const config: NextConfig = {
  output: "export",
  trailingSlash: true,
  // `npm run check` runs tsc over the whole project.
  typescript: { ignoreBuildErrors: true },
};

export default config;
