// The Temporal SDK is large and optional. So it is loaded on demand, and the little that Muster uses is typed here.
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { Problem } from "../core/errors";

export type TemporalAddress = {
  address: string;
  apiKey: string | undefined;
  tls: false | { serverRootCACertificate?: Buffer; clientCertPair?: { crt: Buffer; key: Buffer } };
};

export type Payloads = { payloads?: { data: Uint8Array }[] };

type HistoryEvent = {
  workflowExecutionSignaledEventAttributes?: { input?: Payloads } | null;
  activityTaskCompletedEventAttributes?: { result?: Payloads } | null;
  activityTaskFailedEventAttributes?: object | null;
  activityTaskTimedOutEventAttributes?: object | null;
};

type Connection = {
  close(): Promise<void>;
  withDeadline<Result>(deadline: number, call: () => Promise<Result>): Promise<Result>;
  withAbortSignal<Result>(signal: AbortSignal, call: () => Promise<Result>): Promise<Result>;
  workflowService: {
    getWorkflowExecutionHistory(request: {
      namespace: string;
      execution: { workflowId: string };
      waitNewEvent: boolean;
      nextPageToken: Uint8Array | undefined;
    }): Promise<{ history?: { events?: HistoryEvent[] } | null; nextPageToken?: Uint8Array }>;
  };
};

type Client = {
  workflow: {
    start(
      type: string,
      options: { workflowId: string; taskQueue: string; args: unknown[]; workflowIdReusePolicy: "REJECT_DUPLICATE" },
    ): Promise<unknown>;
    getHandle(id: string): {
      signal(name: string, value: unknown): Promise<void>;
      query(name: string): Promise<unknown>;
      terminate(reason: string): Promise<unknown>;
    };
  };
};

type NativeConnection = { close(): Promise<void> };

type Packages = {
  client: {
    Connection: {
      connect(options: TemporalAddress & { connectTimeout: number; interceptors: [] }): Promise<Connection>;
    };
    Client: new (options: { connection: Connection; namespace: string }) => Client;
  };
  activity: {
    Context: {
      current(): {
        info: { workflowExecution: { workflowId: string } };
        cancellationSignal: AbortSignal;
        client: Client;
        heartbeat(): void;
      };
    };
  };
  worker: {
    DefaultLogger: new (level: "ERROR") => object;
    Runtime: { install(options: { logger: object; shutdownSignals: NodeJS.Signals[] }): unknown };
    NativeConnection: { connect(options: TemporalAddress): Promise<NativeConnection> };
    Worker: {
      create(options: {
        connection: NativeConnection;
        namespace: string;
        taskQueue: string;
        identity: string;
        workflowsPath: string;
        bundlerOptions: { webpackConfigHook(config: { resolve?: { modules?: string[] } }): object };
        activities: Record<string, (input: unknown) => Promise<unknown>>;
        maxConcurrentActivityTaskExecutions: number;
        maxHeartbeatThrottleInterval: number;
      }): Promise<{ run(): Promise<void> }>;
    };
  };
};

/** The path of a package's main file. Unlike `import`, this also looks in $NODE_PATH. */
export function locate(name: keyof Packages | "workflow"): string {
  try {
    const own = createRequire(import.meta.url);
    const isPeer = name === "client" || name === "worker";
    return (isPeer ? own : createRequire(own.resolve("@temporalio/worker"))).resolve(`@temporalio/${name}`);
  } catch {
    throw new Problem(
      "Checks on other machines need the Temporal SDK, which is not installed with Muster.",
      "Install it beside Muster: `npm install @temporalio/client@1.28 @temporalio/worker@1.28`, with -g if Muster is global. Or install it in any folder, and set NODE_PATH to that folder's node_modules.",
    );
  }
}

export async function loadTemporalPackage<Name extends keyof Packages>(name: Name): Promise<Packages[Name]> {
  const loaded: { default: Packages[Name] } = await import(pathToFileURL(locate(name)).href);
  return loaded.default;
}
