import io

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms, ImageFilter

from compute.errors import UserError
from compute.testing.media import distance, flat, scene
from compute.video.decode import frames_at
from compute.video.frames import photo_frame
from compute.video.photo import read_photo
from compute.video.probe import probe
from compute.video.scan import scan


def shown(path):
    return frames_at(path, [0], 512)[0]


@pytest.mark.parametrize("suffix", ["jpg", "png", "heic", "webp", "avif", "tiff"])
def test_a_sideways_photo_is_one_upright_clip(tmp_path, suffix):
    path, exif = tmp_path / f"photo.{suffix}", Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(np.rot90(scene())).save(path, exif=exif.tobytes())
    [shot] = scan(path)
    assert (probe(path).is_photo, probe(path).width, probe(path).height) == (True, 160, 90)
    assert (shot.start, shot.end, shot.flags) == (0, 4, [])
    assert distance(shot.frames[2], scene()) < 6


def test_transparency_lies_on_white(tmp_path):
    Image.new("RGBA", (8, 8), (255, 0, 0, 128)).save(tmp_path / "a.png")
    assert shown(tmp_path / "a.png").getpixel((0, 0)) == (255, 127, 127)


def test_sixteen_bits_are_scaled_and_not_clipped(tmp_path):
    Image.fromarray(np.full((8, 8), 100 * 257, np.uint16)).save(tmp_path / "a.png")
    assert shown(tmp_path / "a.png").getpixel((0, 0)) == (100, 100, 100)


def test_a_colour_profile_is_applied(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"temp").replace(b"gXYZ", b"rXYZ").replace(b"temp", b"gXYZ")
    Image.fromarray(flat((200, 0, 0))).save(tmp_path / "a.png", icc_profile=swapped)
    assert distance(shown(tmp_path / "a.png"), flat((0, 200, 0))) < 2


def test_a_damaged_profile_is_ignored(tmp_path):
    Image.fromarray(scene()).save(tmp_path / "a.png", icc_profile=b"nonsense")
    assert distance(shown(tmp_path / "a.png"), scene()) == 0


def test_the_content_decides_and_not_the_suffix(tmp_path):
    Image.fromarray(scene()).save(tmp_path / "a.mp4", "JPEG")
    assert probe(tmp_path / "a.mp4").is_photo


def test_capture_time_is_read_and_does_not_travel_with_the_picture(tmp_path):
    exif, saved = Image.Exif(), io.BytesIO()
    exif.get_ifd(ExifTags.IFD.Exif).update(
        {ExifTags.Base.DateTimeOriginal: "2020:06:01 12:30:00", ExifTags.Base.OffsetTimeOriginal: "+02:00"}
    )
    Image.fromarray(scene()).save(tmp_path / "a.jpg", exif=exif, comment="at home")
    shown(tmp_path / "a.jpg").save(saved, "JPEG")
    assert probe(tmp_path / "a.jpg").captured_at.isoformat() == "2020-06-01T12:30:00+02:00"
    assert b"2020" not in saved.getvalue()
    assert b"at home" not in saved.getvalue()


def write_heic(path, blur=0, **options):
    picture = Image.fromarray(scene(seed=3)).resize((1024, 768), Image.Resampling.NEAREST)
    picture.filter(ImageFilter.GaussianBlur(blur)).save(path, enc_params={"preset": "ultrafast"}, **options)
    return path


@pytest.mark.parametrize(
    ("blur", "thumbnails", "side", "flags"),
    [(0, [320], 320, []), (0, [160], 512, []), (0, [], 512, []), (8, [320], 512, ["blurred"])],
)
def test_a_heics_thumbnail_is_its_frame_if_large_and_sharp(tmp_path, blur, thumbnails, side, flags):
    path = write_heic(tmp_path / "a.heic", blur, thumbnails=thumbnails)
    [shot] = scan(path)
    assert (shot.frames[0].width, shot.flags) == (side, flags)
    assert read_photo(path, 1000).width == 1000


def test_a_truncated_heic_is_refused_though_its_thumbnail_is_whole(tmp_path, test_data):
    whole = test_data / "footage" / "formats" / "IMG_1034.heic"
    assert photo_frame(whole).size == (320, 240)
    (path := tmp_path / "a.heic").write_bytes(whole.read_bytes()[:-1000])
    with pytest.raises(UserError, match="truncated"):
        photo_frame(path)


@pytest.mark.parametrize(("width", "side"), [(4032, 504), (3264, 512), (300, 300)])
def test_a_jpegs_frame_is_an_eighth_of_it_where_that_is_nearly_enough(tmp_path, width, side):
    Image.fromarray(scene(seed=3)).resize((width, width // 4)).save(tmp_path / "a.jpg")
    assert photo_frame(tmp_path / "a.jpg").width == side
