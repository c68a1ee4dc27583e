// usage: node wasi.mjs PROGRAM ARGUMENT...
// Gives a program its arguments and its output, and nothing else. Node's own `node:wasi` can collect garbage in
// the middle of a call, which crashes Node 20 and 22 now and then.
import { readFileSync } from "node:fs";

const NOT_SUPPORTED = 52;
const args = process.argv.slice(2).map((text) => Buffer.from(`${text}\0`));
const program = await WebAssembly.compile(readFileSync(process.argv[2]));
const memory = () => Buffer.from(exports.memory.buffer);
const put = (at, number) => (memory().writeUInt32LE(number, at >>> 0), 0);
const get = (at) => memory().readUInt32LE(at >>> 0);

const calls = {
  args_sizes_get: (count, size) => put(count, args.length) + put(size, Buffer.concat(args).length),
  args_get(list, text) {
    args.forEach((bytes, i) => (put(list + 4 * i, text), (text += bytes.copy(memory(), text))));
    return 0;
  },
  environ_sizes_get: (count, size) => put(count, 0) + put(size, 0),
  fd_write(file, parts, count, written) {
    const part = (_, i) => memory().subarray(get(parts + 8 * i)).subarray(0, get(parts + 8 * i + 4));
    const bytes = Buffer.concat(Array.from({ length: count }, part));
    (file === 1 ? process.stdout : process.stderr).write(bytes);
    return put(written, bytes.length);
  },
  proc_exit: (status) => process.exit(status),
};
const imports = WebAssembly.Module.imports(program).map(({ name }) => [name, calls[name] ?? (() => NOT_SUPPORTED)]);
const { exports } = await WebAssembly.instantiate(program, { wasi_snapshot_preview1: Object.fromEntries(imports) });
exports._start();
