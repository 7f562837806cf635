"""Draws a model to a 1080p PNG with F3D's defaults, through EGL: f3d_picture.py MODEL OUT.png."""

import sys

import f3d

if __name__ == "__main__":
    f3d.Engine.autoload_plugins()
    engine = f3d.Engine.create_egl()
    engine.window.size = (1920, 1080)
    engine.scene.add(sys.argv[1])
    engine.window.render_to_image().save(sys.argv[2])
