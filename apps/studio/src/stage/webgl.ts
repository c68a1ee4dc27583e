// The functions of OpenGL ES 3 that the viewer's renderer calls, on WebGL 2. C knows objects by number.
import type { Engine } from "../../../../bindings/js/src/engine.js";

/** Their numbers, and their other arguments, go through as they are. */
const PLAIN = [
  "activeTexture", "blendEquation", "blendFunc", "blendFuncSeparate", "checkFramebufferStatus", "clear", "clearColor", "colorMask",
  "cullFace", "depthFunc", "depthMask", "disable", "drawArrays", "drawArraysInstanced", "drawElements", "drawElementsInstanced", "enable",
  "enableVertexAttribArray", "generateMipmap", "polygonOffset", "readBuffer", "scissor", "texParameterf", "texParameteri",
  "vertexAttribDivisor", "vertexAttribIPointer", "vertexAttribPointer", "viewport",
] as const;
/** The places of the arguments that are objects. */
const WITH_OBJECTS = {
  bindBuffer: [1], bindBufferBase: [2], bindFramebuffer: [1], bindTexture: [1], bindVertexArray: [0],
  framebufferTexture2D: [3], framebufferTextureLayer: [2], uniformBlockBinding: [0],
  useProgram: [0], uniform1f: [0], uniform2f: [0], uniform3f: [0], uniform4f: [0], uniform1i: [0], uniform2i: [0], uniform4i: [0],
} as const;
const REHEARSED = /^(createProgram|createShader|shaderSource|attachShader|linkProgram|deleteProgram|getProgramiv|getIntegerv|getStringi)$/;
const NUM_EXTENSIONS = 0x821d;

type Import = (...given: number[]) => unknown;

function link(gl: WebGL2RenderingContext, parts: readonly { kind: number; text: string }[]): WebGLProgram {
  const program = gl.createProgram();
  const shaders = parts.flatMap(({ kind, text }) => {
    const shader = gl.createShader(kind);
    if (!shader) return []; // the context is lost
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  for (const shader of shaders) gl.deleteShader(shader);
  return program;
}

export interface Binding {
  readonly imports: WebAssembly.ModuleImports;
  /** Runs code for nothing but the programs that it links, and waits for none of them. The browser then compiles them side by
   * side, and they are ready when the code runs in earnest. One at a time, Direct3D takes many seconds over them. */
  rehearse(run: () => void): void;
}

export function bindWebGL(gl: WebGL2RenderingContext, engine: Engine): Binding {
  const sources = new Map<number, { readonly kind: number; text: string }>();
  const attached = new Map<number, number[]>();
  const rehearsed = new Map<string, WebGLProgram>();
  let isRehearsing = false;
  const objects: (object | null)[] = [null];
  const spare: number[] = [];
  const locations = new Map<number, Map<string, number>>();
  const extensions = ["EXT_texture_filter_anisotropic"].filter((name) => gl.getExtension(name));

  const add = (object: object | null): number => {
    const number = spare.pop() ?? objects.length;
    objects[number] = object;
    return number;
  };
  const take = <T>(number: number): T => (objects[number] ?? null) as T;
  const remove = (number: number): object | null => {
    const object = objects[number] ?? null;
    if (object) spare.push(number);
    if (object) objects[number] = null;
    return object;
  };
  const words = (address: number, count: number): Int32Array => new Int32Array(engine.bytes.buffer, address >>> 0, count);
  const floats = (address: number, count: number): Float32Array => new Float32Array(engine.bytes.buffer, address >>> 0, count);
  const bytes = (address: number, count: number): Uint8Array => new Uint8Array(engine.bytes.buffer, address >>> 0, count);
  /** The renderer sends and reads only four channels. */
  const pixels = (address: number, type: number, count: number): ArrayBufferView => (type === gl.FLOAT ? floats : bytes)(address, 4 * count);
  const write = (text: string | null, size: number, address: number): void =>
    void bytes(address, size).fill(0, new TextEncoder().encodeInto(text ?? "", bytes(address, size - 1)).written);

  const named: Record<string, Import> = {
    // Until it is linked, a program is only its shaders' texts. They keep their numbers until it is deleted.
    createProgram: () => {
      const program = add({});
      attached.set(program, []);
      return program;
    },
    createShader: (kind) => {
      const shader = add({});
      sources.set(shader, { kind, text: "" });
      return shader;
    },
    compileShader: () => undefined,
    deleteShader: () => undefined,
    attachShader: (program, shader) => attached.get(program)?.push(shader),
    linkProgram: (program) => {
      const parts = attached.get(program)?.flatMap((shader) => sources.get(shader) ?? []) ?? [];
      const name = parts.map(({ text }) => text).join();
      const linked = (objects[program] = rehearsed.get(name) ?? link(gl, parts));
      if (isRehearsing) rehearsed.set(name, linked);
      else rehearsed.delete(name);
    },
    deleteProgram: (program) => {
      for (const shader of attached.get(program) ?? []) if (sources.delete(shader)) remove(shader);
      locations.get(program)?.forEach(remove);
      locations.delete(program);
      attached.delete(program);
      const linked = remove(program);
      if (!isRehearsing) gl.deleteProgram(linked);
    },
    shaderSource: (shader, count, texts, lengths) => {
      const sizes = words(lengths, count);
      const source = sources.get(shader);
      if (source) source.text = Array.from(words(texts, count), (at, i) => new TextDecoder().decode(bytes(at, sizes[i] ?? 0))).join("");
    },
    getAttachedShaders: (program, most, _, at) => {
      const shaders = attached.get(program) ?? [];
      gl.getAttachedShaders(take(program))?.forEach((shader, i) => (objects[shaders[i] ?? 0] = shader));
      words(at, most).set(shaders);
    },
    getProgramiv: (program, name, at) => words(at, 1).fill(Number(isRehearsing || gl.getProgramParameter(take(program), name))),
    getShaderiv: (shader, name, at) => words(at, 1).fill(Number(gl.getShaderParameter(take(shader), name))),
    getProgramInfoLog: (program, size, _, at) => write(gl.getProgramInfoLog(take(program)), size, at),
    getShaderInfoLog: (shader, size, _, at) => write(gl.getShaderInfoLog(take(shader)), size, at),
    getIntegerv: (name, at) => words(at, 1).fill(name === NUM_EXTENSIONS ? extensions.length : Number(gl.getParameter(name))),
    getStringi: (_, index) => engine.constant(extensions[index] ?? ""),
    getUniformBlockIndex: (program, name) => gl.getUniformBlockIndex(take(program), engine.text(name)),
    getUniformLocation: (program, address) => {
      if (!program) return -1;
      const known = locations.get(program) ?? new Map<string, number>();
      const name = engine.text(address);
      if (!known.has(name)) {
        const location = gl.getUniformLocation(take(program), name);
        locations.set(program, known.set(name, location ? add(location) : -1));
      }
      return known.get(name);
    },
    uniform2fv: (location, count, at) => gl.uniform2fv(take(location), floats(at, 2 * count)),
    uniform3fv: (location, count, at) => gl.uniform3fv(take(location), floats(at, 3 * count)),
    uniform4fv: (location, count, at) => gl.uniform4fv(take(location), floats(at, 4 * count)),
    uniformMatrix4fv: (location, count, _, at) => gl.uniformMatrix4fv(take(location), false, floats(at, 16 * count)),
    bufferData: (target, size, at, usage) => (at ? gl.bufferData(target, bytes(at, size), usage) : gl.bufferData(target, size, usage)),
    bufferSubData: (target, offset, size, at) => gl.bufferSubData(target, offset, bytes(at, size)),
    drawBuffers: (count, at) => gl.drawBuffers(Array.from(words(at, count))),
    texImage2D: (target, level, format, width, height, _, channels, type) => gl.texImage2D(target, level, format, width, height, 0, channels, type, null),
    texImage3D: (target, level, format, width, height, depth, _, channels, type) =>
      gl.texImage3D(target, level, format, width, height, depth, 0, channels, type, null),
    texSubImage2D: (target, level, x, y, width, height, channels, type, at) =>
      gl.texSubImage2D(target, level, x, y, width, height, channels, type, pixels(at, type, width * height)),
    texSubImage3D: (target, level, x, y, z, width, height, depth, channels, type, at) =>
      gl.texSubImage3D(target, level, x, y, z, width, height, depth, channels, type, pixels(at, type, width * height * depth)),
    readPixels: (x, y, width, height, channels, type, at) => gl.readPixels(x, y, width, height, channels, type, pixels(at, type, width * height)),
  };
  for (const name of PLAIN) named[name] = (gl[name] as Import).bind(gl);
  for (const [name, places] of Object.entries(WITH_OBJECTS)) {
    const method = gl[name as keyof typeof WITH_OBJECTS] as (...given: unknown[]) => void;
    named[name] = (...given: unknown[]) => {
      for (const place of places) given[place] = take(given[place] as number);
      method.apply(gl, given);
    };
  }
  for (const kind of ["Buffer", "Framebuffer", "Texture", "VertexArray"] as const) {
    named[`gen${kind}s`] = (count, at) => words(at, count).set(Array.from({ length: count }, () => add(gl[`create${kind}`]())));
    named[`delete${kind}s`] = (count, at) => words(at, count).forEach((number) => gl[`delete${kind}`](remove(number)));
  }
  const imports: WebAssembly.ModuleImports = {};
  for (const [name, call] of Object.entries(named))
    imports[`gl${name.charAt(0).toUpperCase()}${name.slice(1)}`] = REHEARSED.test(name) ? call : (...given: number[]) => (isRehearsing ? 0 : call(...given));
  gl.getExtension("KHR_parallel_shader_compile");
  return {
    imports,
    rehearse(run) {
      isRehearsing = true;
      run();
      isRehearsing = false;
    },
  };
}
