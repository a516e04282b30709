// What the owner's checkout has beyond its commits, and a run might want: ignored settings, and a pre-commit hook.
import { constants, existsSync } from "node:fs";
import { access, mkdir, readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Problem } from "../core/errors";
import { CheckSpec } from "../core/model/project";
import { shellQuote } from "../core/text";
import { fields, git, orNull, ownerGit } from "./git";
import { folderAt, resolveCommit } from "./repository";
import { identityOf } from "./snapshot";

const SETTINGS =
  /(^|\/)(\.env([.-].*)?|.*\.env|\.envrc|\.dev\.vars|.*[._]local\.\w+|local[._]settings\.\w+|local\.properties|(secrets?|database|config)\.(ya?ml|json|toml)|master\.key)$/i;

/** Everything that git ignores there; a wholly ignored folder counts as one. */
export async function ignoredPaths(repo: string): Promise<string[]> {
  return fields(await git(repo, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]));
}

export async function likelyCopies(repo: string): Promise<string[]> {
  return (await ignoredPaths(repo)).filter((path) => SETTINGS.test(path) && !path.startsWith(".claude/")).slice(0, 30);
}

export function hooksFolder(repo: string): Promise<string> {
  return ownerGit(repo, ["rev-parse", "--path-format=absolute", "--git-path", "hooks"]);
}

/** The hook as a check. It looks at what is staged, so the run's whole change is staged for it. */
export async function preCommitCheck(repo: string): Promise<CheckSpec | null> {
  const hook = join(await hooksFolder(repo), "pre-commit");
  const isHusky = hook.endsWith("/.husky/_/pre-commit");
  const exists = isHusky
    ? existsSync(join(repo, ".husky/pre-commit"))
    : await access(hook, constants.X_OK).then(
        () => true,
        () => false,
      );
  if (!exists) return null;
  const run = isHusky ? 'PATH="node_modules/.bin:$PATH" sh -e .husky/pre-commit' : shellQuote(hook);
  const command = `git reset -q --soft "$MUSTER_BASE"; ${run}; status=$?; git reset -q --hard "$MUSTER_COMMIT"; exit $status`;
  return CheckSpec.parse({ name: "pre-commit", command, folder: "" });
}

/** Whether it is yet to be made, empty, or holds only a repository with no commit. */
export async function isBlank(dir: string): Promise<boolean> {
  if (!existsSync(dir)) return existsSync(dirname(dir));
  const names = (await readdir(dir).catch(() => ["?"])).filter((name) => name !== ".DS_Store");
  return names.length === 0 || (names.join() === ".git" && !(await resolveCommit(dir, "HEAD")));
}

export async function startRepository(path: string): Promise<void> {
  const dir = folderAt(path);
  if (!(await isBlank(dir)))
    throw new Problem(`${dir} is not empty.`, "Run `git init` there and commit what belongs to the project.");
  await mkdir(dir, { recursive: true });
  const branch = await git(dir, ["config", "init.defaultBranch"]).catch(orNull);
  if (!existsSync(join(dir, ".git"))) await git(dir, ["init", "--quiet", `--initial-branch=${branch ?? "main"}`]);
  const isKnown = await ownerGit(dir, ["var", "GIT_COMMITTER_IDENT"]).catch(orNull);
  await git(dir, ["commit", "--quiet", "--allow-empty", "-m", "chore: start the project"], {
    env: isKnown ? {} : identityOf("owner"),
  });
}
