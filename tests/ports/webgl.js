// Draws a job with WebGL 2, for browser.py. A job with no textures is only linked.
const TRIANGLE = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }`;
const canvas = document.createElement("canvas");
const gl = canvas.getContext("webgl2", { antialias: false });

function link(fragment) {
  const program = gl.createProgram();
  for (const [stage, source] of [[gl.VERTEX_SHADER, TRIANGLE], [gl.FRAGMENT_SHADER, fragment]]) {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  return program;
}

export function draw({ shader, textures, uniforms }) {
  if (!gl) throw new Error("this browser has no WebGL 2");
  const program = link(shader);
  if (textures.length === 0) return null;
  gl.useProgram(program);
  textures.forEach(({ name, size, pixels }, unit) => {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    const ofStyle = name.startsWith("texture_");
    const [format, filter, wrap] = ofStyle ? [gl.SRGB8_ALPHA8, gl.LINEAR, gl.REPEAT] : [gl.RGBA8, gl.NEAREST, gl.CLAMP_TO_EDGE];
    gl.texImage2D(gl.TEXTURE_2D, 0, format, ...size, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes(pixels));
    for (const way of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, way, filter);
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, axis, wrap);
    gl.uniform1i(gl.getUniformLocation(program, name), unit);
  });
  if (uniforms) {
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
    gl.bufferData(gl.UNIFORM_BUFFER, bytes(uniforms), gl.STATIC_DRAW);
  }
  [canvas.width, canvas.height] = textures[0].size;
  gl.viewport(0, 0, canvas.width, canvas.height);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const error = gl.getError();
  if (error) throw new Error(`WebGL error ${error}`);
  return canvas.toDataURL().split(",")[1];
}
