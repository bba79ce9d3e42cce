import type { Socket } from "node:net";
import { formatOrder, type Order } from "./orders.js";
import { REAPER_SOURCE } from "./reaper-source.js";
import { startShell } from "./start-shell.js";

const IDLE_MS = 1000;

// Each line replaces a tag's order, or drops it. The pipe closes when we die, however we die. If Node cannot
// run then (it was just uninstalled, say), the shell still kills the process group of each order that allows it.
const SCRIPT = `trap '' HUP INT TERM
orders=
while read -r tag order; do
  kept=$order
  for other in $orders; do case $other in *:"$tag") ;; *) kept="$kept $other" ;; esac; done
  orders=$kept
done
set -- $orders
[ $# = 0 ] || echo "$@" | "$NODE" -e "$REAPER" || for order; do
  case $order in [1-9]*:1:*::?:*) kill -s KILL -- "-\${order%%:*}" ;; esac
done`;

/** One small shell serves all of this process's runs. It starts with the first and leaves soon after the last. */
let pipe: Socket | undefined;
let idleTimer: NodeJS.Timeout | undefined;
const orders = new Map<string, Order>();

function startWatchdog(): void {
  const shell = startShell(SCRIPT, [], {
    env: {
      NODE: process.execPath,
      REAPER: REAPER_SOURCE,
      ELECTRON_RUN_AS_NODE: "1",
      LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH,
    },
    stdio: ["pipe", "ignore", "ignore"],
  });
  pipe = (shell?.stdin as Socket | undefined)?.unref();
  shell?.on("exit", (_code, signal) => {
    if (pipe !== shell.stdin) return;
    pipe = undefined;
    // One that gave up by itself would do so again.
    if (signal !== null && orders.size > 0) startWatchdog();
  });
  for (const order of orders.values()) send(order);
}

function send(order: Order): void {
  pipe?.write(`${order.tree.tag} ${formatOrder(order)}\n`);
}

/** Has a tree ended if we die. A later call for the same tree replaces its order. */
export function watch(order: Order): void {
  // There, the system ends our direct children when we die, and leaves no way to find theirs.
  if (process.platform === "win32") return;
  clearTimeout(idleTimer);
  orders.set(order.tree.tag, order);
  if (pipe) send(order);
  else startWatchdog();
}

/** Takes back the order for a tree that needs it no more. */
export function unwatch({ tree }: Order): void {
  if (!orders.delete(tree.tag)) return;
  pipe?.write(`${tree.tag}\n`);
  if (orders.size > 0) return;
  idleTimer = setTimeout(() => {
    pipe?.end();
    pipe = undefined;
  }, IDLE_MS).unref();
}
