// The globe itself: one indexed mesh, drawn once as the air and once as the ground.
// Patches of finer picture may lie on it.

const BACKDROPS = ["ground", "sea", "clouds"], TEXTURES = ["colours", ...BACKDROPS, "patch"];
const PATCH_SEGMENTS = 16; // each way, as in globe.vert
const AIR_SHELL = 1.06;
const LAMP = [-0.33, 0.26, 0.91]; // over the viewer's left shoulder

class Globe {
  constructor(canvas, shaders, vertices, indices) {
    const gl = canvas.getContext("webgl2", { alpha: false, depth: false });
    if (!gl) throw new Error("This globe needs WebGL2. Turn it on, or try another browser.");
    Object.assign(this, { gl, program: gl.createProgram() });
    this.compile(gl.VERTEX_SHADER, shaders["globe.vert"]);
    this.compile(gl.FRAGMENT_SHADER, shaders["globe.frag"]);
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(this.program));
    gl.useProgram(this.program);

    this.sphere = { vertices: this.buffer(gl.ARRAY_BUFFER, vertices), indices: this.buffer(gl.ELEMENT_ARRAY_BUFFER, indices) };
    this.patchIndices = this.buffer(gl.ELEMENT_ARRAY_BUFFER, patchIndices());
    for (const name of TEXTURES) {
      this.makeTexture(name);
      gl.uniform1i(this.uniform(name === "patch" ? "patchColours" : name), TEXTURES.indexOf(name));
    }
    gl.enable(gl.CULL_FACE);
    gl.clearColor(2 / 255, 3 / 255, 8 / 255, 1);
  }

  compile(kind, source) {
    const { gl } = this, shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(this.program, shader);
  }

  uniform(name) {
    return this.gl.getUniformLocation(this.program, name);
  }

  buffer(target, bytes) {
    const { gl } = this, buffer = gl.createBuffer();
    gl.bindBuffer(target, buffer);
    gl.bufferData(target, bytes, gl.STATIC_DRAW);
    return { buffer, size: bytes.byteLength };
  }

  bind(name, texture) {
    this.gl.activeTexture(this.gl.TEXTURE0 + TEXTURES.indexOf(name));
    this.gl.bindTexture(this.gl.TEXTURE_2D, texture);
  }

  makeTexture(name) {
    const { gl } = this, anisotropic = gl.getExtension("EXT_texture_filter_anisotropic"), texture = gl.createTexture();
    this.bind(name, texture);
    if (name === "patch") gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    if (anisotropic) {
      const most = gl.getParameter(anisotropic.MAX_TEXTURE_MAX_ANISOTROPY_EXT);
      gl.texParameterf(gl.TEXTURE_2D, anisotropic.TEXTURE_MAX_ANISOTROPY_EXT, most);
    }
    return texture;
  }

  setTexture(name, picture) {
    const { gl } = this;
    gl.activeTexture(gl.TEXTURE0 + TEXTURES.indexOf(name));
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, picture);
    gl.generateMipmap(gl.TEXTURE_2D);
    picture.close?.();
  }

  makePatch(vertices, picture) {
    const texture = this.makeTexture("patch");
    this.setTexture("patch", picture);
    return { texture, vertices: this.buffer(this.gl.ARRAY_BUFFER, vertices), indices: this.patchIndices };
  }

  dropPatch({ texture, vertices }) {
    this.gl.deleteTexture(texture);
    this.gl.deleteBuffer(vertices.buffer);
  }

  // `switches` are the shader's booleans, by name. Later patches cover earlier ones.
  // `star` is the place under a star that never moves, if that is the light.
  draw(camera, switches, patches, star) {
    const { gl } = this;
    fitToWindow(gl.canvas);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.uniformMatrix3fv(this.uniform("toView"), true, camera.axes.flat());
    gl.uniform2f(this.uniform("radius"), (2 * camera.radius) / innerWidth, (2 * camera.radius) / innerHeight);
    for (const [name, on] of Object.entries(switches)) gl.uniform1i(this.uniform(name), on ? 1 : 0);
    // Clouds, glints and night are seen from orbit, and close up would only veil the ground.
    const farAway = clamp(2 - camera.zoom / OFFLINE_ZOOM, 0, 1);
    const sun = star ? combined([camera.axes.map((axis) => dot(axis, star)), LAMP], [farAway, 1 - farAway]) : LAMP;
    gl.uniform1f(this.uniform("farAway"), farAway);
    gl.uniform3fv(this.uniform("sun"), sun.map((part) => part / Math.hypot(...sun)));
    gl.uniform1i(this.uniform("isPatch"), 0);
    for (const isAir of camera.seenAt(0, 0) ? [0] : [1, 0]) {
      gl.uniform1i(this.uniform("isAir"), isAir);
      gl.uniform1f(this.uniform("shell"), isAir ? AIR_SHELL : 1);
      this.drawMesh(this.sphere);
    }
    gl.uniform1i(this.uniform("isPatch"), 1);
    for (const patch of patches) {
      this.bind("patch", patch.texture);
      this.drawMesh(patch);
    }
  }

  drawMesh({ vertices, indices }) {
    const { gl } = this;
    gl.bindBuffer(gl.ARRAY_BUFFER, vertices.buffer);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, indices.buffer);
    for (const [attribute, size, offset] of [[0, 3, 0], [1, 2, 12]]) {
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribPointer(attribute, size, gl.FLOAT, false, 20, offset);
    }
    gl.drawElements(gl.TRIANGLES, indices.size / 2, gl.UNSIGNED_SHORT, 0);
  }
}

function patchIndices() {
  const side = PATCH_SEGMENTS + 1;
  return new Uint16Array(Array.from({ length: PATCH_SEGMENTS ** 2 }, (_, k) => {
    const corner = k + Math.floor(k / PATCH_SEGMENTS);
    return [corner, corner + side, corner + 1, corner + 1, corner + side, corner + side + 1];
  }).flat());
}

function fitToWindow(canvas) {
  const [width, height] = [innerWidth, innerHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}
