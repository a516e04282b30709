// A runner for Gitea Actions that runs nothing. It speaks the runners' protocol, so Gitea itself keeps the job and its log.
import { untilItWorks } from "./gitea";

/** Takes the repository's next job, logs `lines`, and fails it. */
export async function failActionsJob(gitea, { path }, lines) {
  let identity = {};
  async function call(method, body) {
    const response = await fetch(`${gitea.url}/api/actions/runner.v1.RunnerService/${method}`, {
      method: "POST",
      headers: { "content-type": "application/json", ...identity },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${method}: ${await response.text()}`);
    return response.json();
  }
  const { token } = await gitea.owner.api(`${path}/actions/runners/registration-token`, {});
  const { runner } = await call("Register", { name: "idle", token, labels: ["any"] });
  identity = { "x-runner-uuid": runner.uuid, "x-runner-token": runner.token };
  const id = await untilItWorks(async () => (await call("FetchTask", {})).task.id);
  const time = new Date().toISOString();
  await call("UpdateLog", { taskId: id, index: 0, rows: lines.map((content) => ({ time, content })), noMore: true });
  await call("UpdateTask", { state: { id, result: "RESULT_FAILURE", stoppedAt: time } });
}
