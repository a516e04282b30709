// The parts of Gemini CLI that the bridge uses, and how it loads and wraps them. None is a promised interface, so a
// part that is missing stops the bridge before the program starts.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

export type Input = Record<string, unknown>;
export type Part = { text?: string; functionResponse?: { id?: string; response?: Input } };
export type Content = { role: string; parts: Part[] };
export type Message = string | (string | Part)[];

export type Invocation = {
  params: Input;
  toolLocations(): { path: string }[];
  shouldConfirmExecute(): Promise<unknown>;
  execute(options: unknown): Promise<unknown>;
};
type Tool = { kind: string; serverName?: string; serverToolName?: string; build(input: Input): Invocation };
export type Call = { request: { callId: string; name: string }; tool: Tool; invocation: Invocation };
export type Outcome = {
  status: string;
  response: { responseParts: Part[]; display?: unknown; errorType?: string; data?: { isError?: boolean } };
};
export type Executor = {
  config: Config;
  execute(context: { call: Call; signal: AbortSignal }): Promise<Outcome>;
  createErrorResult(call: Call, error: Error, type: string): Outcome;
};
export type Scheduler = {
  executor: Executor;
  subagent?: string;
  /** Stops a sub-agent's clock. */
  onWaitingForConfirmation?(isWaiting: boolean): void;
  schedule(requests: unknown, signal: AbortSignal): Promise<Outcome[]>;
};

export type Config = {
  initialize(): Promise<void>;
  waitForMcpInit(): Promise<void>;
  getModel(): string;
  getSessionId(): string;
  getContentGenerator(): unknown;
  getToolRegistry(): { getToolsByServer(name: string): unknown[] };
  getAgentRegistry(): { getDefinition(name: unknown): { kind: string } | undefined };
  getExcludeTools(...args: unknown[]): Set<string> | undefined;
  getAllowedMcpServers(): string[] | undefined;
  getFallbackModelHandler(): unknown;
  isPathAllowed(path: string): boolean;
  injectionService: { addInjection(text: string, source: string): void };
};

export type StreamEvent = { type: string; value?: unknown };
type Client = {
  sendMessageStream(message: Message, signal: AbortSignal, ...rest: unknown[]): AsyncGenerator<StreamEvent, unknown>;
  tryCompressChat(...args: unknown[]): Promise<{ compressionStatus: number }>;
  resumeChat(...args: unknown[]): Promise<void>;
};
type Recording = { appendRecord(record: object): void; getConversationFilePath(): string | null; sessionId: string };
type Chat = {
  sendMessageStream(
    model: unknown,
    message: Message,
    id: string,
    signal: AbortSignal,
    role: string,
    ...rest: unknown[]
  ): Promise<unknown>;
  getHistory(isCurated: boolean): Content[];
  getChatRecordingService(): Recording;
};

export type ModelRequest = {
  model: string;
  config?: { systemInstruction?: unknown; thinkingConfig?: Input; abortSignal?: AbortSignal };
};
export type ModelAnswer = {
  usageMetadata?: Partial<Record<`${"prompt" | "cachedContent" | "candidates" | "thoughts"}TokenCount`, number>>;
};
type Provider = {
  generateContent(request: ModelRequest, id: string, role: string): Promise<ModelAnswer>;
  generateContentStream(request: ModelRequest, id: string, role: string): Promise<AsyncIterable<ModelAnswer>>;
};

type Settings = {
  system: { settings: { mcpServers?: object } };
  setValue(scope: "System", key: string, value: unknown): void;
};

type Classes = {
  AgentChatHistory: { rollback(length: number): void };
  BaseDeclarativeTool: Tool & { validateToolParams(input: Input): string | null };
  ChatRecordingService: Recording;
  Config: Config;
  GeminiChat: Chat;
  GeminiClient: Client;
  LoggingContentGenerator: Provider;
  Scheduler: Scheduler;
  ToolExecutor: Executor;
};

export type Gemini = { [Name in keyof Classes]?: { prototype: Classes[Name] } } & {
  main(): Promise<void>;
  loadSettings(): Settings;
  tokenLimit(model: string): number;
  writeToStderr(text: string): void;
  coreEvents: { emitFeedback(severity: "info", text: string): void };
  CompressionStatus: { COMPRESSED: number };
};

/** All that the main module and its chunks export. The chunks' names change with each release. */
export async function loadGemini(main: string): Promise<Gemini> {
  const url = pathToFileURL(main);
  const chunks = [...readFileSync(main, "utf8").matchAll(/^} from "(\.\/chunk-\w+\.js)";$/gm)];
  const files = [...chunks.map(([, name = ""]) => new URL(name, url)), url];
  return Object.assign({}, ...(await Promise.all(files.map(({ href }) => import(href)))));
}

type Around<Self, Method> = Method extends (...args: infer Args) => infer Result
  ? (self: Self, original: (...args: Args) => Result, ...args: Args) => Result
  : never;

/** From now on, `around` is called in place of that method of every instance. */
export function wrap<Name extends keyof Classes, Key extends keyof Classes[Name] & string>(
  gemini: Gemini,
  name: Name,
  key: Key,
  around: Around<Classes[Name], Classes[Name][Key]>,
): void {
  const prototype = gemini[name]?.prototype as Input | undefined;
  const original = prototype?.[key];
  if (!prototype || typeof original !== "function")
    throw new Error(
      `Muster could not put its gate into this version of Gemini CLI, which has no ${name}.${key}, so the agent was given no work. Install the version that \`muster doctor\` names as tested.`,
    );
  prototype[key] = function (this: unknown, ...args: unknown[]) {
    return Reflect.apply(around, undefined, [this, original.bind(this), ...args]);
  };
}
