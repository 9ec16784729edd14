"""decode-bc.py N WIDTH HEIGHT: turns the BCn blocks on standard input into RGBA, with Pillow."""
import sys

from PIL import Image

number, width, height = map(int, sys.argv[1:])
sys.stdout.buffer.write(Image.frombytes("RGBA", (width, height), sys.stdin.buffer.read(), "bcn", number).tobytes())
