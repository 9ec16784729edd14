"""reference.py OUT FILE...: decodes each file with Pillow to upright sRGB RGBA, as OUT/INDEX: width, height, pixels."""
import io
import struct
import sys
from pathlib import Path

from PIL import Image, ImageCms, ImageOps

for index, path in enumerate(sys.argv[2:]):
    image = Image.open(path)
    profile = image.info.get("icc_profile")
    image = ImageOps.exif_transpose(image)
    if profile:
        mode = "RGBA" if image.mode == "RGBA" else "RGB"
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        image = ImageCms.profileToProfile(image, source, ImageCms.createProfile("sRGB"), outputMode=mode)
    Path(sys.argv[1], str(index)).write_bytes(struct.pack("<II", *image.size) + image.convert("RGBA").tobytes())
