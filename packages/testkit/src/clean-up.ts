type Task = () => unknown;

// The test runner's set-up file and the tests load separate copies of this module, so the list is a global.
const KEY = Symbol.for("handrail.testkit.cleanUp");
const holder = globalThis as { [KEY]?: Task[] };
holder[KEY] ??= [];
const tasks = holder[KEY];

/** Registers work for the next {@link cleanUp}. The suite calls that after each test file. */
export function onCleanUp(task: Task): void {
  tasks.push(task);
}

/** Runs the registered work, newest first, so that a program ends before its folder goes. */
export async function cleanUp(): Promise<void> {
  for (const task of tasks.splice(0).reverse()) await task();
}
