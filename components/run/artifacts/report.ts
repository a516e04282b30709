// The one file of a report that is meant to be passed on.
import type { Artifact } from "@/server/core/api/views";

export const REPORT_PAGE: Artifact = { at: "report", path: "report.html" };
