"""Makes a PNG small enough for the manual: python compress_picture.py IN OUT

OUT is a JPEG, or a WebP for an animation.
"""

import sys

from PIL import Image

source, target = sys.argv[1:]
with Image.open(source) as picture:
    if target.endswith(".webp"):
        picture.save(target, save_all=True, quality=70, duration=picture.info["duration"], loop=0)
    else:
        picture.convert("RGB").save(target, quality=82, optimize=True)
