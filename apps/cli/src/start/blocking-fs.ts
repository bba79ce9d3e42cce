import fs from "node:fs";

// A hook makes about a hundred small file calls, one after another, and has nothing to do meanwhile. Handing each to
// Node's thread pool costs several times the call itself. So the bundles get these stand-ins, which make the same
// system calls on the main thread.

type Call = (...args: unknown[]) => unknown;
type Callback = (error: unknown, value?: unknown) => void;

const BY_PATH = {
  access: fs.accessSync,
  appendFile: fs.appendFileSync,
  chmod: fs.chmodSync,
  lstat: fs.lstatSync,
  mkdir: fs.mkdirSync,
  readdir: fs.readdirSync,
  readFile: fs.readFileSync,
  readlink: fs.readlinkSync,
  rename: fs.renameSync,
  rmdir: fs.rmdirSync,
  stat: fs.statSync,
  unlink: fs.unlinkSync,
  utimes: fs.utimesSync,
  writeFile: fs.writeFileSync,
};

/** The methods of a `FileHandle`, but for `close` and its streams. */
const BY_DESCRIPTOR = {
  appendFile: fs.appendFileSync,
  chmod: fs.fchmodSync,
  chown: fs.fchownSync,
  datasync: fs.fdatasyncSync,
  read: (...args: Parameters<typeof fs.readSync>) => ({ bytesRead: fs.readSync(...args), buffer: args[1] }),
  readFile: fs.readFileSync,
  stat: fs.fstatSync,
  sync: fs.fsyncSync,
  truncate: fs.ftruncateSync,
  utimes: fs.futimesSync,
  write: (...args: Parameters<typeof fs.writeSync>) => ({
    bytesWritten: fs.writeSync(...args),
    buffer: args[1],
  }),
  writeFile: fs.writeFileSync,
};

/** Stands for the common part of `node:fs/promises`. */
export function blockingPromises(): object {
  const calls = { ...BY_PATH, open, realpath: fs.realpathSync.native, rm: fs.rmSync };
  return { constants: fs.constants, ...wrapEach(calls, async (call, args) => call(...args)) };
}

/** Stands for the common part of `node:fs`. */
export function blockingCallbacks(): object {
  return wrapEach(BY_PATH, (call, args) => {
    const done = args.pop() as Callback;
    try {
      process.nextTick(done, null, call(...args));
    } catch (error) {
      process.nextTick(done, error);
    }
  });
}

function open(path: string, flags: fs.OpenMode = "r", mode?: fs.Mode): object {
  let fd = fs.openSync(path, flags, mode);
  const close = async (): Promise<void> => {
    const closing = fd;
    // The number may soon be another file's.
    fd = -1;
    if (closing !== -1) fs.closeSync(closing);
  };
  return { close, ...wrapEach(BY_DESCRIPTOR, async (call, args) => call(fd, ...args)) };
}

function wrapEach(calls: object, wrapper: (call: Call, args: unknown[]) => unknown): object {
  return Object.fromEntries(
    Object.entries(calls).map(([name, call]) => [name, (...args: unknown[]) => wrapper(call, args)]),
  );
}
