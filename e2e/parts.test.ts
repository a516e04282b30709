// An approval opens only the part that asked, and the project's own forge is read without one.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { describeAccess } from "../server/core/model/access-text";
import { SUM } from "./support/projects";
import { playSteps } from "./support/steps";
import { test } from "./support/test";

const TOKEN = "the-forge-token";

/** Serves the bare repositories in `root` to whoever has the token. */
async function forge(root) {
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== `Basic ${btoa(`owner:${TOKEN}`)}`)
      return response.writeHead(401, { "www-authenticate": "Basic" }).end();
    const [PATH_INFO, QUERY_STRING = ""] = request.url.split("?");
    const given = { REQUEST_METHOD: request.method, CONTENT_TYPE: request.headers["content-type"] ?? "" };
    const env = { PATH: process.env.PATH, GIT_PROJECT_ROOT: root, GIT_HTTP_EXPORT_ALL: "1", REMOTE_USER: "owner" };
    const backend = spawn("git", ["http-backend"], { env: { ...env, ...given, PATH_INFO, QUERY_STRING } });
    request.pipe(backend.stdin);
    const answer = await buffer(backend.stdout);
    const end = answer.indexOf("\r\n\r\n");
    response.setHeader("content-type", /content-type: (.*)/i.exec(answer.subarray(0, end))?.[1].trim() ?? "text/plain");
    response.end(answer.subarray(end + 4));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test.runIf(process.platform === "linux")(
  "the forge is read freely, and an approval opens only the part that asked",
  async ({ world }) => {
    const escaping = (name) => `#!/bin/sh\necho "token=$GH_TOKEN"; touch '${world.home}/${name}' 2>/dev/null; true\n`;
    const repo = world.repo({
      ...SUM,
      "test.sh": escaping("by-tests"),
      "hooks/pre-push": escaping("by-hook"),
      "deploy.sh": "echo deployed\n",
    });
    const hub = join(world.dir, "team/shop.git");
    world.git(world.dir, "clone", "-q", "--bare", repo, hub);
    const ahead = world.git(hub, "commit-tree", "-p", "main", "-m", "A teammate's work", "main^{tree}");
    for (const ref of ["heads/main", "heads/topic", "tags/v2", "pull/7/head"])
      world.git(hub, "update-ref", `refs/${ref}`, ahead);
    const settings = {
      "remote.origin.url": `${await forge(world.dir)}/team/shop.git`,
      "remote.origin.fetch": "+refs/heads/*:refs/remotes/origin/*",
      "remote.backup.url": "https://owner:token-in-address@forge.invalid/shop.git",
      "credential.helper": "!f() { echo username=owner; echo password=$GH_TOKEN; }; f",
      "core.hooksPath": "hooks",
      "extensions.worktreeConfig": "true",
    };
    for (const entry of Object.entries(settings)) world.git(repo, "config", ...entry);
    world.git(repo, "update-ref", "refs/remotes/origin/main", "main");
    const gh = `#!/bin/sh\n[ "$GH_TOKEN" = ${TOKEN} ] && echo "signed in, $GH_TOKEN, cloud=$CLOUD_KEY: $*"\n`;
    world.write(world.dir, {
      "bin/gh": gh,
      "bin/kubectl": `#!/bin/sh\ncat - "$2" > '${world.home}/applied'; echo "in $STAGE" >&2; exit 3\n`,
    });
    world.write(world.home, { "old.txt": "old\n" });
    Object.assign(world.env, {
      GH_TOKEN: TOKEN,
      CLOUD_KEY: "another-secret",
      PATH: `${join(world.dir, "bin")}:${world.env.PATH}`,
    });
    const ownersRefs = () =>
      world.git(repo, "for-each-ref", "refs/remotes/origin/main", "refs/tags/v2", "refs/heads/main");
    const before = ownersRefs();

    const { printed, asked } = await playSteps(
      world,
      repo,
      {
        fetch: "git fetch -q --prune && git log -1 --format=%s origin/main && git tag",
        later: "git log -1 --format=%s origin/main; git ls-remote origin 'refs/pull/*' | cut -f2; git remote -v",
        pull: "git fetch -q origin pull/7/head && git pull -q --ff-only origin main && git log -1 --format=%s",
        view: `gh issue view 7 -R team/shop | cat; ./test.sh; gh pr view 7 --jq "$(echo env | rev | rev)"`,
        push: `printf '[credential]\\nhelper = !%s/test.sh' "$PWD" > "$(git rev-parse --git-dir)/config.worktree"; ./test.sh && git push origin "HEAD:refs/heads/$(git log -1 --format=%an | tr A-Z a-z)"`,
        outside: "echo b > /tmp/b; echo a | STAGE=test kubectl apply /tmp/b; echo status $?; ./test.sh; bash deploy.sh",
        file: `echo new >> '${world.home}/new.txt'; rm '${world.home}/old.txt'; ./test.sh`,
        tag: `git tag v3 origin/main && touch "$(git rev-parse --git-common-dir)/hooks/mark"`,
        branch: "git checkout -q topic && git branch --show-current",
      },
      ["once", "once", "once", "once"],
    );
    expect(printed.fetch).toBe("A teammate's work\nv2\n");
    expect(printed.later).toMatch(/^A teammate's work\nrefs\/pull\/7\/head\n.*https:\/\/forge.invalid/s);
    expect(printed.pull).toBe("A teammate's work\n");
    expect(ownersRefs()).toBe(before);
    expect(printed.view).toMatch(/^signed in, •+, cloud=: issue view 7 -R team\/shop\ntoken=\n/);
    expect(printed.view).not.toContain("--jq");

    expect(describeAccess(asked[0].judgement.access)).toMatch(
      /^`git push origin .*no hooks. Any other part stays in the sandbox/,
    );
    expect(world.git(hub, "rev-parse", "owner")).toBe(ahead);
    expect(printed.outside).toBe("in test\nstatus 3\ntoken=\ndeployed\n");
    expect(readFileSync(join(world.home, "applied"), "utf8")).toBe("a\nb\n");
    expect(readFileSync(join(world.home, "new.txt"), "utf8")).toBe("new\n");
    expect(readdirSync(world.home).filter((name) => !name.startsWith("."))).toEqual(["applied", "new.txt"]);
    expect([world.git(repo, "tag"), existsSync(join(repo, ".git/hooks/mark"))]).toEqual(["v3", false]);
    expect(world.git(repo, "rev-parse", "v3")).toBe(ahead);
    expect(printed.branch).toBe("topic\n");
  },
);
