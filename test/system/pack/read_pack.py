"""Prints the SHA-256 of each entry of a pack, read from the format's description alone."""
import hashlib, io, json, struct, sys, zipfile
import zstandard


def fnv1a(data):
    state = 0x811C9DC5
    for byte in data:
        state = (state ^ byte) * 0x01000193 % 2**32
    return state


def kpak(data):
    version, check, index_size, size, identity, count = struct.unpack_from("<IIIQ32sI", data, 4)
    assert (version, check, size) == (1, fnv1a(data[12:68]), len(data))
    assert identity == hashlib.sha256(data[56:index_size]).digest()
    for at in range(68, 68 + 72 * count, 72):
        check, text_at, text_size, method, offset, stored, size, digest = struct.unpack_from("<IIIIQQQ32s", data, at)
        text, content = data[text_at : text_at + text_size], data[offset : offset + stored]
        assert check == fnv1a(data[at + 4 : at + 72] + text) and offset % 16 == 0
        if method == 1:
            content = zstandard.ZstdDecompressor().stream_reader(content, read_across_frames=True).read()
        assert (size, digest) == (len(content), hashlib.sha256(content).digest())
        yield text.split(b"\0")[0].decode(), content


def forgepak(data):
    unzstd = zstandard.ZstdDecompressor().decompress
    version, count, offset, size = struct.unpack_from("<IIQI", data, 4)
    table = json.loads(unzstd(data[offset : offset + size]))
    assert (version, count) == (1, len(table))
    for row in table:
        content = data[row["offset"] : row["offset"] + row["size"]]
        content = unzstd(content) if row["compression"] == "zstd" else content
        assert (row["original_size"], row["fingerprint"]) == (len(content), hashlib.sha256(content).hexdigest())
        yield row["path"], content


def fbap(data):
    stream = io.BytesIO(data)
    _, version, count = struct.unpack("<4sHI", stream.read(10))
    assert version == 1
    for _ in range(count):
        path = stream.read(*struct.unpack("<H", stream.read(2))).decode()
        offset, size = struct.unpack("<QI", stream.read(12))
        yield path, data[offset : offset + size]


def zip_archive(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    for member in archive.infolist():
        assert member.date_time == (1980, 1, 1, 0, 0, 0)
        yield member.filename, archive.read(member)


pack = open(sys.argv[1], "rb").read()
read = {b"KPAK": kpak, b"FPAK": forgepak, b"FBAP": fbap, b"PK\3\4": zip_archive}[pack[:4]]
print(json.dumps({path: hashlib.sha256(content).hexdigest() for path, content in read(pack)}))
