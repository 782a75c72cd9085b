"""Makes a PNG small enough for the manual: python compress_picture.py IN OUT

OUT is a JPEG, or a WebP for an animation.
"""

import sys

from PIL import Image

source, target = sys.argv[1:]
with Image.open(source) as picture:
    if target.endswith(".webp"):
        # Every frame is a key frame, or moving shadows leave blocks behind.
        picture.save(target, save_all=True, quality=80, kmax=1, duration=picture.info["duration"])
    else:
        picture.convert("RGB").save(target, quality=82, optimize=True)
