// The calls that have reached the gate and not yet ended.

type OpenCall = { session: string; ended: Promise<void>; end(): void };

export function openCalls() {
  const calls = new Map<string, OpenCall>();

  function end(id: string): void {
    calls.get(id)?.end();
    calls.delete(id);
  }

  return {
    end,
    /** Resolves once the session's earlier calls have ended. */
    add(session: string, id: string): Promise<unknown> {
      end(id);
      const earlier = [...calls.values()].filter((call) => call.session === session);
      let resolve = (): void => {};
      const ended = new Promise<void>((done) => {
        resolve = done;
      });
      calls.set(id, { session, ended, end: resolve });
      return Promise.all(earlier.map((call) => call.ended));
    },
    /** A call that a script made, or that was interrupted, may end without a word. */
    endAll(session: string): void {
      for (const [id, call] of calls) if (call.session === session) end(id);
    },
  };
}
