// What the server hands the launcher: one command, with the bounds in which it runs.

export type ExceededLimit = "seconds" | "memory" | "processes" | "output";

export type Ticket = {
  /** Any length of shell code, which no program gets as an argument. */
  script: string;
  /** The program and arguments that the shell is started through; empty without a sandbox. */
  sandbox: string[];
  /** Folders to put around the PATH that the launcher inherits. */
  path: { before: string[]; after: string[] };
  /** An agent's command is on record in this file, and may leave processes in the background. No other command may. */
  record?: { file: string; label: string } | undefined;
  /** Variables to set, or with null to remove. */
  env: Record<string, string | null>;
  /** In a sandbox, variables that are named like secrets are removed, except these. */
  keptSecrets: string[] | "all";
  /** Values to mask in its output. */
  masked: string[];
  /** Memory and output are in megabytes. */
  limits: Record<ExceededLimit, number>;
  /** What is printed when a limit ends the command, or the sandbox has refused it a write or a connection. */
  notices: Record<ExceededLimit | "blocked" | "offline", string>;
  /** It has a program that the gate does not know, and so no network. */
  isOffline: boolean;
  /** Output that is longer than its agent is shown is also kept in `file`, and `notice` says so. */
  overflow?: { bytes: number; lines: number; file: string; notice: string } | undefined;
};
