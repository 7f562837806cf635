// Godot reads neither Draco nor meshopt, so it is given a copy without them: node decompress.mjs NODE_MODULES FROM TO.glb
import { createRequire } from 'node:module';

const [modules, from, to] = process.argv.slice(2);
const load = createRequire(`${modules}/`);
const files = new (load('@gltf-transform/core').NodeIO)();
files.registerExtensions(load('@gltf-transform/extensions').ALL_EXTENSIONS);
files.registerDependencies({
    'meshopt.decoder': load('meshoptimizer').MeshoptDecoder,
    'draco3d.decoder': await load('draco3dgltf').createDecoderModule(),
});
const model = await files.read(from);
for (const extension of model.getRoot().listExtensionsUsed()) {
    if (extension.extensionName.endsWith('_compression')) extension.dispose();
}
await files.write(to, model);
