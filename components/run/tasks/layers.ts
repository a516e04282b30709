// Sorts tasks into layers: each task is one layer below the deepest of its dependencies.
import type { Task } from "@/server/core/model/task";

export function layersOf(tasks: Task[]): Task[][] {
  const layers: Task[][] = [];
  let rest = tasks;
  while (rest.length > 0) {
    const unplaced = new Set(rest.map(({ id }) => id));
    const free = rest.filter(({ dependsOn }) => !dependsOn.some((id) => unplaced.has(id)));
    const layer = free.length > 0 ? free : rest;
    layers.push(layer);
    rest = rest.filter((task) => !layer.includes(task));
  }
  return layers;
}
