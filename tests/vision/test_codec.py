import io
import struct
import sys
import zlib

import cv2
import numpy as np
import PIL.Image
import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ImageCms, ImageOps

from arrowoutd.inputs import is_our_picture
from arrowoutd.result import Refusal
from arrowoutd.vision.codec import decode, encode_jpeg

pillow_heif.register_heif_opener()
FORMATS = ["PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "AVIF", "HEIF"]
QUARTERS = np.uint8([[(200, 60, 50), (40, 160, 70)], [(30, 60, 190), (240, 240, 240)]])
RGB = QUARTERS.repeat(32, axis=0).repeat(48, axis=1)
NOISE = np.random.default_rng(0).integers(0, 256, (160, 160, 3), np.uint8)


def saved(pixels, form="PNG", **options):
    picture = PIL.Image.fromarray(pixels) if isinstance(pixels, np.ndarray) else pixels
    file = io.BytesIO()
    picture.save(file, form, **options)
    return file.getvalue()


def assert_shows(data, rgb, tolerance=3):
    pixels = decode(data)
    assert (pixels.shape, pixels.dtype) == (rgb.shape, np.uint8)
    assert pixels.flags.c_contiguous and pixels.flags.writeable
    assert cv2.absdiff(pixels, np.ascontiguousarray(rgb[..., ::-1])).mean() <= tolerance


def code_of(data):
    with pytest.raises(Refusal) as refusal:
        decode(data)
    return refusal.value.failure.code


def chunk(kind, body):
    return len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4)


def exif_with(orientation):
    exif = PIL.Image.Exif()
    exif[0x0112] = orientation
    return exif.tobytes()


def profile_with(primaries):
    """sRGB's profile with other primaries, given as XYZ under D50."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    for tag, xyz in zip((b"rXYZ", b"gXYZ", b"bXYZ"), primaries, strict=True):
        (offset,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, offset + 8, *(round(65536 * value) for value in xyz))
    return bytes(profile)


DISPLAY_P3 = profile_with([(0.5151, 0.2412, -0.0011), (0.292, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841)])


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_gives_the_same_picture(form):
    assert_shows(saved(RGB, form), RGB)


@pytest.mark.parametrize(
    ("form", "mode"),
    [("PNG", "P"), ("PNG", "L"), ("PNG", "LA"), ("PNG", "1"), ("JPEG", "L"), ("JPEG", "CMYK"), ("BMP", "P")],
)
def test_every_colour_mode(form, mode):
    picture = PIL.Image.fromarray(RGB).convert(mode)
    assert_shows(saved(picture, form), np.asarray(picture.convert("RGB")))


@pytest.mark.parametrize("ending", [".png", ".tiff"])
@pytest.mark.parametrize("channels", [1, 3, 4])
def test_sixteen_bit_grey_stays_grey(ending, channels):
    deep = np.full((8, 8, channels), 128 * 257, np.uint16)
    deep[..., 3:] = 65535
    assert_shows(cv2.imencode(ending, deep)[1].tobytes(), np.full((8, 8, 3), 128, np.uint8), 0)


@pytest.mark.parametrize("form", ["PNG", "WEBP", "JPEG"])
def test_an_animation_or_a_second_picture_gives_the_first(form):
    more = {"save_all": True, "append_images": [PIL.Image.fromarray(255 - RGB)]}
    assert_shows(saved(RGB, "MPO" if form == "JPEG" else form, **more), RGB)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize(
    ("form", "mode"), [("JPEG", "RGB"), ("PNG", "RGB"), ("PNG", "RGBA"), ("WEBP", "RGB"), ("TIFF", "RGB")]
)
def test_exif_orientation(form, mode, orientation):
    picture = PIL.Image.fromarray(RGB).convert(mode)
    picture.info["exif"] = exif_with(orientation)
    upright = np.asarray(ImageOps.exif_transpose(picture).convert("RGB"))
    assert_shows(saved(picture, form, exif=exif_with(orientation)), upright)


@pytest.mark.parametrize("form", ["HEIF", "AVIF"])
def test_a_container_that_turns_the_picture_turns_it_once(form):
    assert_shows(saved(RGB, form, exif=exif_with(6)), np.rot90(RGB, -1))


def test_exif_after_a_pngs_pixels():
    data = saved(RGB)
    assert_shows(data[:-12] + chunk(b"eXIf", exif_with(6)[6:]) + data[-12:], np.rot90(RGB, -1))


def test_damaged_metadata_spoils_nothing():
    assert_shows(saved(RGB, "JPEG", exif=b"Exif\0\0MM\0*\xff\xff", icc_profile=b"no profile"), RGB)


@pytest.mark.parametrize(("ink", "paper"), [(0, 255), (255, 0)])
@pytest.mark.parametrize(("form", "options"), [("PNG", {}), ("WEBP", {"lossless": True}), ("GIF", {})])
def test_ink_on_nothing_gets_a_background_that_shows_it(ink, paper, form, options):
    rgba = np.full((10, 10, 4), (ink, ink, ink, 0), np.uint8)
    rgba[:2, :, 3] = 255
    wanted = np.full((10, 10, 3), paper, np.uint8)
    wanted[:2] = ink
    assert_shows(saved(rgba, form, **options), wanted, 0)


def test_half_transparent_pixels_blend_with_white():
    assert decode(saved(np.full((4, 4, 4), (100, 0, 0, 128), np.uint8)))[0, 0].tolist() == [127, 127, 177]


def test_a_transparent_colour_and_an_unused_alpha_channel():
    assert decode(saved(np.uint8([[10, 20]]), transparency=10))[0, :, 0].tolist() == [255, 20]
    assert_shows(saved(np.dstack([RGB, np.zeros_like(RGB[..., 0])])), RGB, 0)


@pytest.mark.parametrize("form", ["PNG", "JPEG", "HEIF"])
def test_display_p3_becomes_srgb(form):
    red = decode(saved(RGB, form, icc_profile=DISPLAY_P3, quality=95))[8, 8, ::-1]
    assert red.tolist() == pytest.approx([217, 42, 39], abs=3)


def test_the_quick_colour_conversion_agrees_with_littlecms():
    exact = ImageCms.profileToProfile(
        PIL.Image.fromarray(NOISE), io.BytesIO(DISPLAY_P3), ImageCms.createProfile("sRGB")
    )
    quick = decode(saved(NOISE, icc_profile=DISPLAY_P3))[..., ::-1]
    assert np.abs(quick - np.asarray(exact, int)).max() <= 2


@pytest.mark.parametrize(("colour_type", "channels"), [(0, 1), (2, 3), (6, 4)])
@pytest.mark.parametrize("rows", [1, 30, 39])
def test_a_png_with_sound_checksums_but_too_few_rows_is_incomplete(colour_type, channels, rows):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 50, 40, 8, colour_type, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress((b"\0" + b"\x80" * 50 * channels) * rows))
    assert code_of(b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")) == "incomplete_file"


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("share", [0.001, 0.01, 0.5, 0.97])
def test_a_file_cut_short_is_incomplete(form, share):
    data = saved(NOISE, form)
    assert code_of(data[: int(share * len(data))]) == "incomplete_file"


@pytest.mark.parametrize("form", ["PNG", "JPEG", "WEBP", "AVIF", "HEIF"])
def test_a_full_length_file_that_ends_in_zeros_is_incomplete(form):
    data = saved(NOISE, form)
    assert code_of(data[:-3000] + bytes(3000)) == "incomplete_file"


@pytest.mark.parametrize("form", ["PNG", "JPEG"])
def test_a_hole_in_the_middle_is_incomplete(form):
    data = saved(NOISE, form)
    assert code_of(data[:4096] + bytes(4096) + data[8192:]) == "incomplete_file"


def test_zeros_that_belong_in_a_jpeg():
    flat = np.full((1500, 1500, 3), 255, np.uint8)
    optimised = saved(flat, "JPEG", optimize=True)
    assert bytes(4096) in optimised
    assert_shows(optimised, flat)
    assert_shows(saved(flat, "JPEG", progressive=True), flat)
    assert_shows(saved(RGB, "JPEG") + bytes(5000) + b"a motion photo's video \xff\xd9", RGB)


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "empty_file"),
        (b"\x89P", "incomplete_file"),
        (bytes(5000), "incomplete_file"),
        (b"hello", "not_a_picture"),
        (b"BMW parts, a list of them and their prices", "not_a_picture"),
        (b"<html><body>404</body></html>", "not_a_picture"),
    ],
)
def test_files_that_are_no_picture(data, code):
    assert code_of(data) == code


@pytest.mark.parametrize(
    "size", [(8001, 8000), (10_000, 10_000), (15_000, 15_000), (1, 70_000), (2**31 - 1, 2)]
)
def test_size_is_refused_from_the_header_alone(size):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", *size, 8, 2, 0, 0, 0))
    assert code_of(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b"")) == "too_large"


def test_heic_without_the_extra_says_what_to_install(monkeypatch):
    data = saved(RGB, "HEIF")
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(Refusal) as refusal:
        decode(data)
    assert refusal.value.failure.code == "heic_unsupported"
    assert "pip install pillow-heif" in refusal.value.failure.advice


SAMPLES = [saved(RGB, form, icc_profile=DISPLAY_P3, exif=exif_with(6)) for form in FORMATS]


@settings(max_examples=300)
@given(st.sampled_from(SAMPLES), st.lists(st.tuples(st.integers(0, 1500), st.integers(0, 255)), max_size=4))
def test_any_damage_gives_pixels_or_a_refusal(sample, changes):
    data = bytearray(sample)
    for position, value in changes:
        data[position % len(data)] = value
    try:
        pixels = decode(bytes(data))
    except Refusal as refusal:
        assert refusal.failure.code in ("incomplete_file", "not_a_picture", "too_large")
    else:
        assert (pixels.shape[2], pixels.dtype) == (3, np.uint8)


def test_our_jpegs_carry_the_mark_and_others_do_not():
    data = encode_jpeg(np.ascontiguousarray(RGB[..., ::-1]))
    assert is_our_picture(data[:64])
    assert not is_our_picture(saved(RGB, "JPEG"))
    assert_shows(data, RGB)


def test_an_answer_too_tall_for_jpeg_is_scaled_down():
    assert decode(encode_jpeg(np.zeros((70_000, 10, 3), np.uint8))).shape[0] in (65_499, 65_500)
