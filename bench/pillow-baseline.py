"""pillow-baseline.py SRC OUT: PNG mip chains made the usual way, with Pillow on one thread.

Images are limited to 2048 pixels a side, halved with Lanczos down to 1x1, and saved with Pillow's default settings.
"""
import sys
from pathlib import Path

from PIL import Image

EXTENSIONS = {".png", ".jpg", ".jpeg", ".tga", ".bmp"}
MAX_SIZE = 2048


def write_chain(source, target):
    image = Image.open(source)
    has_alpha = "A" in image.getbands() or "transparency" in image.info
    image = image.convert("RGBA" if has_alpha else "RGB")
    longest = max(image.size)
    if longest > MAX_SIZE:
        image = image.resize([max(1, side * MAX_SIZE // longest) for side in image.size], Image.LANCZOS)
    target.parent.mkdir(parents=True, exist_ok=True)
    image.save(target)
    level = 0
    while image.size != (1, 1):
        level += 1
        image = image.resize([max(1, side >> 1) for side in image.size], Image.LANCZOS)
        image.save(target.with_name(f"{target.stem}_mip{level}.png"))


source_dir, output_dir = map(Path, sys.argv[1:])
for path in sorted(source_dir.rglob("*")):
    if path.suffix.lower() in EXTENSIONS:
        write_chain(path, output_dir / path.relative_to(source_dir).with_suffix(".png"))
