import struct

import kiln  # Kiln adds this module to every Python package.

assets = kiln.open()
print(kiln.NAME, kiln.VERSION)
for number, scene in enumerate(assets.json("story.json")["scenes"], 1):
    print(f"{number}. {scene}")

flame = assets.bytes("flame.tga")  # It was cooked into a PNG.
kind, width, height = struct.unpack_from(">x3s12xII", flame)
print(f"flame.tga is a {width}x{height} {kind.decode()}")
