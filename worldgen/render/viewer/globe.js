// The globe itself: one indexed mesh, drawn once as the air and once as the ground.

const TEXTURES = ["colours", "ground", "sea", "clouds"];
const AIR_SHELL = 1.06;

class Globe {
  constructor(canvas, shaders, vertices, indices) {
    const gl = canvas.getContext("webgl2", { alpha: false, depth: false });
    if (!gl) throw new Error("This globe needs WebGL2. Turn it on, or try another browser.");
    Object.assign(this, { gl, program: gl.createProgram(), count: indices.byteLength / 2 });
    this.compile(gl.VERTEX_SHADER, shaders["globe.vert"]);
    this.compile(gl.FRAGMENT_SHADER, shaders["globe.frag"]);
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(this.program));
    gl.useProgram(this.program);

    gl.bindVertexArray(gl.createVertexArray());
    for (const [target, bytes] of [[gl.ARRAY_BUFFER, vertices], [gl.ELEMENT_ARRAY_BUFFER, indices]]) {
      gl.bindBuffer(target, gl.createBuffer());
      gl.bufferData(target, bytes, gl.STATIC_DRAW);
    }
    for (const [attribute, size, offset] of [[0, 3, 0], [1, 2, 12]]) {
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribPointer(attribute, size, gl.FLOAT, false, 20, offset);
    }
    TEXTURES.forEach((name, unit) => this.makeTexture(name, unit));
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

  makeTexture(name, unit) {
    const { gl } = this, anisotropic = gl.getExtension("EXT_texture_filter_anisotropic");
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    if (anisotropic) {
      const most = gl.getParameter(anisotropic.MAX_TEXTURE_MAX_ANISOTROPY_EXT);
      gl.texParameterf(gl.TEXTURE_2D, anisotropic.TEXTURE_MAX_ANISOTROPY_EXT, most);
    }
    gl.uniform1i(this.uniform(name), unit);
  }

  setTexture(name, picture) {
    const { gl } = this;
    gl.activeTexture(gl.TEXTURE0 + TEXTURES.indexOf(name));
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.SRGB8_ALPHA8, gl.RGBA, gl.UNSIGNED_BYTE, picture);
    gl.generateMipmap(gl.TEXTURE_2D);
    picture.close?.();
  }

  // `switches` are the shader's booleans, by name.
  draw(camera, switches) {
    const { gl } = this;
    fitToWindow(gl.canvas);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.uniformMatrix3fv(this.uniform("toView"), true, camera.axes.flat());
    gl.uniform2f(this.uniform("radius"), (2 * camera.radius) / innerWidth, (2 * camera.radius) / innerHeight);
    for (const [name, on] of Object.entries(switches)) gl.uniform1i(this.uniform(name), on ? 1 : 0);
    for (const isAir of [1, 0]) {
      gl.uniform1i(this.uniform("isAir"), isAir);
      gl.uniform1f(this.uniform("shell"), isAir ? AIR_SHELL : 1);
      gl.drawElements(gl.TRIANGLES, this.count, gl.UNSIGNED_SHORT, 0);
    }
  }
}

function fitToWindow(canvas) {
  const [width, height] = [innerWidth, innerHeight].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}
