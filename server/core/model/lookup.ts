// Finding a run's items by a key. The rules ask after every change, and a long plan has thousands of items.

/** Gives the function that finds the items with a key, in their order. A list is never changed in place, so it is indexed once. */
export function lookupBy<Item>(keyOf: (item: Item) => string | null): (items: Item[], key: string | null) => Item[] {
  const indexes = new WeakMap<Item[], Map<string | null, Item[]>>();
  return (items, key) => {
    let index = indexes.get(items);
    if (!index) {
      index = new Map();
      for (const item of items) {
        const group = index.get(keyOf(item));
        if (group) group.push(item);
        else index.set(keyOf(item), [item]);
      }
      indexes.set(items, index);
    }
    return [...(index.get(key) ?? [])];
  };
}
