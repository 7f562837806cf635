"""Times pygfx's toon frame with a shadow map and read-back: pygfx_frames.py MODEL VIEW_JSON FRAMES."""

import json
import sys
import time

import numpy
import pygfx
from rendercanvas.offscreen import RenderCanvas


def main(model: str, view_json: str, frames: str) -> None:
    view = json.loads(view_json)
    radius, target = view["radius"], numpy.array(view["target"])
    scene = pygfx.Scene().add(pygfx.load_gltf(model, quiet=True).scene, pygfx.AmbientLight(intensity=0.5))
    for mesh in scene.iter(lambda part: isinstance(part, pygfx.Mesh)):
        old = mesh.material
        mesh.material = pygfx.MeshToonMaterial(color=old.color, map=old.map, side=old.side)
        mesh.cast_shadow = mesh.receive_shadow = True

    light = pygfx.DirectionalLight(intensity=2.5, cast_shadow=True)
    light.local.position = target + 2 * radius * numpy.array(view["light"]) / numpy.linalg.norm(view["light"])
    light.target.local.position = target
    light.shadow.camera.width = light.shadow.camera.height = 2 * radius
    light.shadow.camera.depth_range = (radius, 3 * radius)
    scene.add(light)

    # pygfx's field of view is for the mean of width and height.
    aspect = view["size"][0] / view["size"][1]
    fov = 2 * numpy.degrees(numpy.arctan(numpy.tan(numpy.radians(view["fov"]) / 2) * (1 + aspect) / 2))
    camera = pygfx.PerspectiveCamera(fov, aspect, depth_range=(radius, 6 * radius))
    camera.local.position = view["position"]
    camera.look_at(target)

    canvas = RenderCanvas(size=tuple(view["size"]), pixel_ratio=1)
    renderer = pygfx.WgpuRenderer(canvas, pixel_ratio=1, ppaa="none")
    canvas.request_draw(lambda: renderer.render(scene, camera))
    times = []
    for _ in range(2 + int(frames)):
        start = time.perf_counter()
        canvas.draw()
        times.append(1000 * (time.perf_counter() - start))
    print(json.dumps({"times": times[2:], "driver": renderer.device.adapter.summary}))


if __name__ == "__main__":
    main(*sys.argv[1:])
