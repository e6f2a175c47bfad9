export const run = (editor: any): void => editor.snap(0.5);
