// Draws the sky and the pieces of ground with WebGL2.

/** @import { Ground, Piece } from "./ground.js" */
/** @import { Heights } from "./terrain.js" */
/** @import { TileCache } from "./tiles.js" */
/** @import { Description } from "./types.js" */
import assets from "./assets.js";
import { ancestorOf, keyOf, placeIn } from "./cube.js";
import { fitCanvas } from "./dom.js";
import { VERTEX_FLOATS, gridIndices, meshOf } from "./terrain.js";
import { DEGREE, along, clamp, minus, normalised, plus, scaled } from "./vectors.js";

const LAMP = [-0.33, 0.26, 0.91]; // over the viewer's left shoulder
const ORBIT_ZOOM = 10; // clouds, glints and night have faded by twice this, since they would veil the ground
const GRATICULE_DEGREES = [0.25, 1, 5, 15], GRATICULE_PIXELS = 110;
const SPARE_MESHES = 200;
const UNITS = { colours: 0, clouds: 1, drape: 2 };

/**
 * @typedef {object} Frame
 * @property {Description} about
 * @property {Piece[]} pieces
 * @property {TileCache<WebGLTexture>} colours
 * @property {TileCache<WebGLTexture> | null} clouds
 * @property {boolean} isNatural
 * @property {boolean} hasGraticule
 */

export class Renderer {
  #gl; #groundProgram; #skyProgram; #blank; #anisotropy;
  /** By tile, with the least recently used first. */
  #meshes = /** @type {Map<number, {heights: Heights | null, centre: number[], side: number, buffer: WebGLBuffer}>} */ (new Map());
  /** By the mesh's side. @type {Map<number, WebGLBuffer>} */
  #indices = new Map();
  /** @type {{texture: WebGLTexture, bounds: number[], opacity: number} | null} */
  #drape = null;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { alpha: false });
    if (!gl) throw new Error("This globe needs WebGL2. Turn it on, or try another browser.");
    this.canvas = canvas;
    this.#gl = gl;
    // With this filter, Mesa's software renderer stalls for minutes on a view to the horizon.
    this.#anisotropy = /llvmpipe/.test(gl.getParameter(gl.RENDERER)) ? null : gl.getExtension("EXT_texture_filter_anisotropic");
    this.#groundProgram = new Program(gl, "ground");
    this.#skyProgram = new Program(gl, "sky");
    this.#blank = this.makeTexture(new ImageData(Uint8ClampedArray.of(24, 32, 46, 255), 1));
    gl.enable(gl.CULL_FACE);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
  }

  /** @param {TexImageSource} picture */
  makeTexture(picture) {
    const gl = this.#gl, texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, picture);
    gl.generateMipmap(gl.TEXTURE_2D);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    for (const way of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, way, gl.CLAMP_TO_EDGE);
    if (this.#anisotropy) gl.texParameterf(gl.TEXTURE_2D, this.#anisotropy.TEXTURE_MAX_ANISOTROPY_EXT, 8);
    return texture;
  }

  /** @param {WebGLTexture} texture */
  freeTexture(texture) {
    this.#gl.deleteTexture(texture);
  }

  /** @param {TexImageSource | null} picture @param {number[]} bounds west, south, east and north @param {number} opacity */
  drape(picture, [west, south, east, north], opacity) {
    if (this.#drape) this.freeTexture(this.#drape.texture);
    const bounds = [west, north, east - west + (east > west ? 0 : 360), north - south];
    this.#drape = picture && { texture: this.makeTexture(picture), bounds, opacity };
  }

  /** @param {Ground} ground @param {Frame} frame */
  draw(ground, { about, pieces, colours, clouds, isNatural, hasGraticule }) {
    const gl = this.#gl, { camera } = ground, program = this.#groundProgram;
    const inOrbit = clamp(2 - camera.view.zoom / ORBIT_ZOOM, 0, 1), lamp = along(camera.groundAxes, LAMP);
    const sun = isNatural && about.star ? normalised(plus(scaled(lamp, 1 - inOrbit), about.star, inOrbit)) : lamp;
    const focal = [camera.width, camera.height].map((side) => (2 * camera.focalLength) / side);
    const { density, opticalDepth, haze, zenith } = about.air, common = { toView: camera.axes.flat(), focal, sun, air: density, haze };
    const spacing = GRATICULE_DEGREES.find((step) => step * DEGREE * camera.pixelsPerRadian > GRATICULE_PIXELS) ?? 15;

    fitCanvas(this.canvas, camera);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    program.use({
      ...common,
      ...UNITS,
      inOrbit,
      opticalDepth,
      relief: ground.relief,
      near: 0.02 * camera.distance,
      isNatural: Number(isNatural),
      graticuleDegrees: hasGraticule ? spacing : 0,
      drapeBounds: this.#drape?.bounds ?? [0, 0, 1, 1],
      drapeOpacity: this.#drape?.opacity ?? 0,
    });
    this.#bind(UNITS.drape, this.#drape?.texture);
    for (const piece of pieces) {
      const [colour, cloud] = [colours, clouds].map((cache) => cache?.best(piece));
      const heights = ground.relief ? ground.heights?.best(ancestorOf(piece, piece.level - 1)) : null;
      const { centre, side, buffer } = this.#mesh(piece, heights ?? null);
      this.#bind(UNITS.colours, colour?.value);
      this.#bind(UNITS.clouds, cloud?.value);
      program.set({
        centre,
        centreFromEye: minus(centre, camera.eye),
        coloursPlace: placeIn(piece, colour?.tile ?? piece),
        cloudsPlace: placeIn(piece, cloud?.tile ?? piece),
        cloudOpacity: cloud ? inOrbit : 0,
      });
      this.#drawMesh(buffer, side);
    }
    for (const attribute of [0, 1, 2]) gl.disableVertexAttribArray(attribute);
    this.#skyProgram.use({ ...common, eye: camera.eye, zenith });
    gl.drawArrays(gl.TRIANGLES, 0, 3);

    for (const [key, { buffer }] of this.#meshes) {
      if (this.#meshes.size <= pieces.length + SPARE_MESHES) break;
      gl.deleteBuffer(buffer);
      this.#meshes.delete(key);
    }
  }

  /** @param {number} unit @param {WebGLTexture | undefined} texture */
  #bind(unit, texture) {
    this.#gl.activeTexture(this.#gl.TEXTURE0 + unit);
    this.#gl.bindTexture(this.#gl.TEXTURE_2D, texture ?? this.#blank);
  }

  /** @param {Piece} piece @param {Heights | null} heights */
  #mesh(piece, heights) {
    const gl = this.#gl, key = keyOf(piece);
    let mesh = this.#meshes.get(key);
    if (!mesh || mesh.heights !== heights) {
      const { vertices, ...shape } = meshOf(piece, heights);
      mesh = { ...shape, heights, buffer: mesh?.buffer ?? gl.createBuffer() };
      gl.bindBuffer(gl.ARRAY_BUFFER, mesh.buffer);
      gl.bufferData(gl.ARRAY_BUFFER, vertices, gl.STATIC_DRAW);
    }
    this.#meshes.delete(key);
    this.#meshes.set(key, mesh);
    return mesh;
  }

  /** @param {WebGLBuffer} vertices @param {number} side */
  #drawMesh(vertices, side) {
    const gl = this.#gl, known = this.#indices.get(side), indices = known ?? gl.createBuffer();
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices);
    if (!known) gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, gridIndices(side), gl.STATIC_DRAW);
    this.#indices.set(side, indices);
    gl.bindBuffer(gl.ARRAY_BUFFER, vertices);
    for (const [attribute, size, first] of [[0, 3, 0], [1, 2, 3], [2, 1, 5]]) {
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribPointer(attribute, size, gl.FLOAT, false, 4 * VERTEX_FLOATS, 4 * first);
    }
    gl.drawElements(gl.TRIANGLES, 6 * (side - 1) ** 2, gl.UNSIGNED_SHORT, 0);
  }
}

/** A pair of shaders, whose uniforms are set by name. */
class Program {
  #gl; #program;
  /** @type {Record<string, {type: number, location: WebGLUniformLocation | null}>} */
  #uniforms = {};

  /** @param {WebGL2RenderingContext} gl @param {string} name */
  constructor(gl, name) {
    const program = gl.createProgram();
    const sources = new Map([
      [gl.VERTEX_SHADER, assets[`${name}.vert`]],
      [gl.FRAGMENT_SHADER, assets["light.glsl"] + assets[`${name}.frag`]],
    ]);
    for (const [kind, source] of sources) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(`${name}: ${gl.getShaderInfoLog(shader)}`);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`${name}: ${gl.getProgramInfoLog(program)}`);
    for (let k = 0; k < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); k++) {
      const uniform = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, k));
      this.#uniforms[uniform.name] = { type: uniform.type, location: gl.getUniformLocation(program, uniform.name) };
    }
    this.#gl = gl;
    this.#program = program;
  }

  /** @param {Record<string, number | number[]>} values */
  use(values) {
    this.#gl.useProgram(this.#program);
    this.set(values);
  }

  /** @param {Record<string, number | number[]>} values */
  set(values) {
    const gl = this.#gl;
    for (const [name, value] of Object.entries(values)) {
      const { type, location } = this.#uniforms[name];
      if (typeof value === "number") gl[type === gl.FLOAT ? "uniform1f" : "uniform1i"](location, value);
      else if (type === gl.FLOAT_MAT3) gl.uniformMatrix3fv(location, true, value);
      else gl[value.length === 2 ? "uniform2fv" : value.length === 3 ? "uniform3fv" : "uniform4fv"](location, value);
    }
  }
}
