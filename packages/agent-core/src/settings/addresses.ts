// `URL` has put every spelling of an address into one form.
const THIS_MACHINE = /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost)$/;
const PRIVATE_ADDRESS = /^((10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+|\[f[cd]\w\w:.*)$/;
const PRIVATE_NAME = /^[\w-]+$|\.(local|lan|internal|home\.arpa|ts\.net)$/;
const OLLAMA_PORT = "11434";

/** Whether an address leads back to this machine. */
export function isThisMachine({ hostname }: URL): boolean {
  return THIS_MACHINE.test(hostname);
}

/** Whether a server looks like the person's own: on this machine, on their network, or on Ollama's port. */
export function isLocal(url: URL): boolean {
  const { hostname, port } = url;
  return (
    isThisMachine(url) ||
    PRIVATE_ADDRESS.test(hostname) ||
    PRIVATE_NAME.test(hostname) ||
    port === OLLAMA_PORT
  );
}
