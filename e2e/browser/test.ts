// Playwright's `test`, with a world and a server of its own for each, and the parts of a page that tests name.
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { SUM } from "../support/projects";
import { makeWorld, type World } from "../support/world";

type Fixtures = {
  world: World;
  server: Awaited<ReturnType<World["serve"]>>;
  /** Launches a rehearsal, opens its page and gives the run's id. */
  watch: (script: object, repo?: string) => Promise<string>;
};

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  world: async ({}, use) => {
    const world = makeWorld();
    await use(world);
    await world.dispose();
  },
  server: async ({ world }, use) => use(await world.serve()),
  watch: ({ world, server, page }, use) =>
    use(async (script, repo = world.repo(SUM)) => {
      const id = await server.launch(repo, script);
      await page.goto(await server.link(`/run/?id=${id}`));
      return id;
    }),
  page: async ({ page }, use) => {
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await use(page);
    expect(errors).toEqual([]);
  },
});

/** Asks for approval, and reaches no further than a folder of the test's own. */
export const PUSH = "git push origin HEAD:refs/heads/backup";

/** Gives the repository an `origin` in a folder beside it, and returns that folder. */
export function addRemote(world: World, repo: string): string {
  const remote = `${repo}.git`;
  world.git(world.dir, "init", "-q", "--bare", remote);
  world.git(repo, "remote", "add", "origin", remote);
  return remote;
}

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const article = (page: Page, name: string) => page.getByRole("article", { name, exact: true });
export const shipLine = (page: Page) => page.getByRole("status", { name: "Ship line" });
export const terminal = (page: Page, seat: string) => page.getByRole("region", { name: `Terminal of ${seat}` });

/** Leaves the pointer in a corner, since a list holds still while the pointer is over it. */
export async function openTab(page: Page, name: string): Promise<void> {
  await page.mouse.move(0, 0);
  await page.getByRole("tab", { name }).press("Enter");
  await expect(page.getByRole("tabpanel", { name })).toBeVisible();
}

/** axe finds nothing serious on the page as it is now, in light or in dark. */
export async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    // A colour that is still fading would be measured half-way.
    await page.evaluate(() => {
      for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
    });
    // Left to itself, the builder sends and compiles axe's megabyte of source twice for each analysis.
    const hasAxe = await Promise.all(page.frames().map((frame) => frame.evaluate(() => "axe" in window)));
    const axe = new AxeBuilder({ page, ...(hasAxe.every(Boolean) && { axeSource: ";" }) })
      .setLegacyMode()
      .options({ resultTypes: ["violations"] });
    // Only colours differ between the two.
    const { violations } = await (colorScheme === "dark" ? axe.withRules("color-contrast") : axe).analyze();
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
    expect(serious, `${page.url()} in ${colorScheme}`).toEqual([]);
  }
}
