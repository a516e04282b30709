declare module "@temporalio/workflow" {
  export function proxyActivities<Activities>(options: {
    startToCloseTimeout: string;
    heartbeatTimeout: string;
    retry: { maximumAttempts: number };
  }): Activities;
  export function setDefaultSignalHandler(handler: () => void): void;
}
