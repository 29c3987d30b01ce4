"""No media file makes us read another file or address. The only address is a listener of ours."""

import base64
import socket
import struct

import av
import numpy as np
import pytest
import resvg_py
from PIL import Image

from kairos_kg.formats.media.recordings import read_recording, sound_of
from kairos_kg.formats.media.svg import read_svg
from kairos_kg.model.errors import InputError
from tests.media_files import tone, write_recording


@pytest.fixture
def address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/secret"
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize("ending", [".mp4", ".mp3", ".wav", ".webm"])
def test_playlist_under_a_media_name_is_not_followed(tmp_path, address, ending, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_recording(tmp_path / "secret.mp3", tone(1))
    playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
    lists = ["ffconcat version 1.0\nfile secret.mp3\n"]
    lists += [playlist.format(target) for target in (f"{address}.mp3", tmp_path / "secret.mp3")]
    (path := tmp_path / f"a{ending}").write_text(lists[0])
    with av.open(path.name) as unguarded:
        assert unguarded.streams.audio
    for text in (*lists, *(f"ID3\x04\0\0\0\0\0\0{each}" for each in lists)):
        path.write_text(text)
        with pytest.raises(InputError, match="damaged"):
            read_recording(path)


def referring(movie, folder, name):
    """The movie with its samples left in the file `name`, by an alias record."""
    alias = (
        bytes(10) + struct.pack("B27s", 1, b"v") + bytes(12) + struct.pack("B63s", len(name), name)
    )
    target = b"v:" + folder + b":" + name
    target += b"\0" * (len(target) % 2)
    alias += bytes(16) + struct.pack(">HH", 1, 1) + bytes(16)
    alias += struct.pack(">HH", 2, len(target)) + target + b"\xff\xff\0\0"
    entry = struct.pack(">I4sI", 12 + len(alias), b"alis", 0) + alias
    at = movie.rindex(b"dref") + 12
    data = bytearray(movie[:at] + entry + movie[at + 12 :])
    for parent in (b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref"):
        start = data.rindex(parent, 0, at) - 4
        struct.pack_into(">I", data, start, struct.unpack_from(">I", data, start)[0] + len(alias))
    return bytes(data)


def test_data_reference_in_a_movie_is_not_followed(tmp_path):
    secret = write_recording(tmp_path / "secret.mov", tone(1)).read_bytes()
    start, end = secret.index(b"mdat") + 4, secret.rindex(b"moov") - 4
    hollow = secret[:start] + bytes(end - start) + secret[end:]
    (path := tmp_path / "a.mov").write_bytes(referring(hollow, b"x", b"secret.mov"))
    with av.open(str(path), options={"enable_drefs": "1"}) as unguarded:
        assert max(frame.to_ndarray().max() for frame in unguarded.decode(audio=0)) > 0.4
    with pytest.raises(InputError):
        list(sound_of(read_recording(path)))


def test_svg_draws_only_what_is_in_it(tmp_path, address, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (9, 9), "red").save(secret := tmp_path / "secret.png")
    Image.new("RGB", (9, 9), "blue").save(own := tmp_path / "own.png")
    (tmp_path / "#secret.png").write_bytes(secret.read_bytes())
    (tmp_path / "secret.css").write_text("rect { fill: red }")

    def svg(body):
        spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink"'
        return f'<svg {spaces} width="90" height="9">{body}</svg>'

    def image(target, key="href", size=90):
        return f'<image {key}="{target}" width="{size}" height="9"/>'

    def embedded(kind, data):
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"

    assert resvg_py.svg_to_bytes(svg(image(secret))) != resvg_py.svg_to_bytes(svg(""))
    nested = embedded("svg+xml", svg(image(secret)).encode())
    targets = (secret, "secret.png", "#secret.png", f"file://{secret}", address, nested)
    body = f"<style>@import url(secret.css); @import url({address});</style>"
    body += '<rect width="90" height="9" fill="white"/>'
    body += "".join(image(target, key) for target in targets for key in ("href", "x:href"))
    body += f'<filter id="f"><feImage href="{secret}"/></filter><use href="{address}#a"/>'
    body += '<rect width="90" height="9" filter="url(#f)"/>'
    body += image(embedded("png", own.read_bytes()), size=9)
    head = f'<?xml-stylesheet href="secret.css"?><!DOCTYPE svg SYSTEM "{address}">'
    (path := tmp_path / "a.svg").write_text(head + svg(body))
    red, _, blue = np.asarray(read_svg(path)[0].image, int).transpose(2, 0, 1)
    assert (red - blue).max() <= 0
    assert (blue - red).max() == 255

    for target in (tmp_path / "secret.css", address):
        path.write_text(f'<!DOCTYPE svg [<!ENTITY e SYSTEM "{target}">]>' + svg("<desc>&e;</desc>"))
        with pytest.raises(InputError, match="entities"):
            read_svg(path)
