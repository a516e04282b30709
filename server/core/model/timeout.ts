// How long a check, a set-up or an agent's command may take.
import { z } from "zod";

export const DEFAULT_TIMEOUT_SECONDS = 1800;

export const TimeoutSeconds = z.number().positive().max(86_400);
