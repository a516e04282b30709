// A factory with its inputs filled in.
import { join } from "node:path";
import { Problem } from "../../core/errors";
import { LIMITS } from "../../core/limits";
import { fillTemplate, readValues, type Values } from "../../core/model/factory";
import { InsidePath, type Project } from "../../core/model/project";
import { tightened } from "../../core/model/rules";
import type { TaskSpec } from "../../core/model/task";
import { parsePlan } from "../../core/plan/plan";
import { checksIn, excusesIn } from "../project/project-file";
import { fillCommand } from "./command-template";
import type { Factory } from "./factory-file";

/** `plan` is only for reading: a value never passes through the plan's parser, so it can add no task or command. */
export type Filled = Pick<Factory, "name" | "folder" | "start" | "goal" | "question" | "team" | "plan" | "kickoffs"> & {
  values: Values;
  tasks: TaskSpec[];
  over(project: Project): Project;
};

function inside(folder: string): string {
  if (InsidePath.safeParse(folder).success) return folder;
  throw new Problem(`The folder "${folder}" is outside the repository.`, "Give an input with no `..` or leading `/`.");
}

export function fillFactory(factory: Factory, given: Record<string, unknown>): Filled {
  const { name, folder, inputs, team, plan, setup, checks, copy, policy } = factory;
  const { values, faults, unknown } = readValues(inputs, given);
  const causes = [...Object.values(faults), ...unknown.map((key) => `It has no input "${key}".`)];
  const usage =
    Object.entries(inputs)
      .map(([key, { type }]) => `${key} (${type})`)
      .join(", ") || "none";
  if (causes.length > 0)
    throw new Problem(`The factory "${name}" cannot run. ${causes.join(" ")}`, `Its inputs are: ${usage}.`);
  const text = (template: string): string => fillTemplate(template, values);
  const goal = text(factory.goal);
  if (goal.length > LIMITS.text)
    throw new Problem(`With these inputs the goal has more than ${LIMITS.text} characters.`, "Give shorter ones.");
  const tasks = (plan ? parsePlan(plan, join(folder, "plan.md"), team) : []).map((task) => ({
    ...task,
    ...{ title: text(task.title), context: text(task.context), output: text(task.output), files: task.files.map(text) },
    ...{
      expected: task.expected.map(text),
      tools: task.tools.map(text),
      must: task.must.map(text),
      mustNot: task.mustNot.map(text),
    },
    verify: fillCommand(task.verify, values),
  }));
  return {
    ...{ name, folder, goal, question: factory.question, team, values, tasks },
    start: factory.start && text(factory.start),
    plan: plan && fillTemplate(plan, values, (value) => value.replace(/\s+/g, " ")),
    kickoffs: Object.fromEntries(Object.entries(factory.kickoffs).map(([agent, kickoff]) => [agent, text(kickoff)])),
    over: (project) => ({
      ...project,
      ...(setup !== undefined && { setup: setup && fillCommand(setup, values) }),
      ...(checks !== undefined && {
        checks: checksIn(factory, "").map((check) => ({
          ...check,
          command: fillCommand(check.command, values),
          folder: check.folder && inside(text(check.folder)),
          paths: check.paths.map(text),
        })),
        excused: excusesIn(factory),
        suites: undefined,
      }),
      copy: copy ?? project.copy,
      policy: tightened(project.policy, policy),
    }),
  };
}
