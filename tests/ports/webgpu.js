// Draws a job with WebGPU, for browser.py.
const FORMAT = "rgba8unorm";
const adapter = await navigator.gpu?.requestAdapter();
if (!adapter) throw new Error("this browser has no WebGPU");
const device = await adapter.requestDevice();

// A warning fails too: whoever uses the export would see it in their console.
async function compile(code) {
  const module = device.createShaderModule({ code });
  const { messages } = await module.getCompilationInfo();
  if (messages.every((it) => it.type === "info")) return module;
  throw new Error(messages.map((it) => `${it.lineNum}:${it.linePos} ${it.type}: ${it.message}`).join("\n"));
}

const create = {
  buffer({ data }) {
    const contents = bytes(data);
    const buffer = device.createBuffer({ size: contents.length, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(buffer, 0, contents);
    return { buffer };
  },
  texture({ size, format, pixels }) {
    const texture = device.createTexture({ size, format, usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST });
    device.queue.writeTexture({ texture }, bytes(pixels), { bytesPerRow: 4 * size[0] }, size);
    return texture.createView();
  },
  sampler({ filter, addressMode }) {
    return device.createSampler({ minFilter: filter, magFilter: filter, addressModeU: addressMode, addressModeV: addressMode });
  },
};

// Rows are copied out at multiples of 256 bytes, and the canvas crops what that adds.
async function read(texture) {
  const { width, height } = texture;
  const bytesPerRow = 256 * Math.ceil(width / 64);
  const buffer = device.createBuffer({ size: bytesPerRow * height, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const image = new ImageData(new Uint8ClampedArray(buffer.getMappedRange()), bytesPerRow / 4);
  canvas.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
  return canvas.toDataURL().split(",")[1];
}

export async function draw({ vertex, fragment, size, resources }) {
  const pipeline = await device.createRenderPipelineAsync({
    layout: "auto",
    vertex: { module: await compile(vertex) },
    fragment: { module: await compile(fragment), targets: [{ format: FORMAT }] },
  });
  device.pushErrorScope("validation");
  const target = device.createTexture({ size, format: FORMAT, usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginRenderPass({ colorAttachments: [{ view: target.createView(), loadOp: "clear", storeOp: "store" }] });
  pass.setPipeline(pipeline);
  for (const [group, members] of Map.groupBy(resources, (it) => it.group)) {
    const entries = members.map((it) => ({ binding: it.binding, resource: create[it.kind](it) }));
    pass.setBindGroup(group, device.createBindGroup({ layout: pipeline.getBindGroupLayout(group), entries }));
  }
  pass.draw(3);
  pass.end();
  device.queue.submit([encoder.finish()]);
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  return read(target);
}
