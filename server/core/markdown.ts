// Settings for reading Markdown.

/** Links and emphasis stay text. Finding their ends takes time with the square of the number of brackets or stars. */
export const NO_SPANS = { disable: { null: ["attention", "labelStartLink", "labelStartImage", "labelEnd"] } };
