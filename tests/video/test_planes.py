import av
import cv2
import numpy as np
import pytest
from av.video.reformatter import ColorPrimaries, ColorTrc, VideoReformatter

from compute.testing.media import distance, scene, write_frames
from compute.video.crop import cropped_around
from compute.video.decode import read_pictures
from compute.video.picture import rgb_to_planes


@pytest.mark.parametrize(
    ("transfer", "primaries", "matrix", "layout", "colour_range"),
    [
        (ColorTrc.SMPTE2084, ColorPrimaries.BT2020, "bt2020", "yuv420p10le", "MPEG"),
        (ColorTrc.ARIB_STD_B67, ColorPrimaries.BT2020, "bt2020", "yuv422p10le", "JPEG"),
        (ColorTrc.BT709, ColorPrimaries.SMPTE432, "itu709", "yuv420p", "MPEG"),
        (ColorTrc.BT709, ColorPrimaries.SMPTE432, "itu601", "yuv420p", "JPEG"),
    ],
)
def test_converted_planes_match_a_conversion_of_every_pixel(
    tmp_path, transfer, primaries, matrix, layout, colour_range
):
    colours = cv2.resize(np.random.default_rng(0).integers(40, 190, (3, 5, 3), np.uint8), (320, 180))
    frame = av.VideoFrame.from_ndarray(cv2.addWeighted(colours, 0.8, scene((320, 180), (99,) * 3), 0.2, 0))
    frame = frame.reformat(format=layout, dst_colorspace=matrix, dst_color_range=colour_range)
    frame.color_trc, frame.color_primaries = transfer, primaries
    [picture] = read_pictures(write_frames(tmp_path / "wide.mp4", [frame]))
    for size in ((320, 180), (160, 90)):
        exact = rgb_to_planes(np.asarray(picture.image(size[0])), VideoReformatter())
        assert max(map(distance, picture.planes(size), exact)) < 1


@pytest.mark.parametrize("is_mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_cropped_picture_holds_the_box_and_is_where_it_says(tmp_path, degrees, is_mirrored):
    path = write_frames(
        tmp_path / "a.mp4",
        [scene((322, 182))],
        prepare=lambda s: s.set_display_rotation(degrees, is_mirrored),
    )
    [picture] = read_pictures(path)
    whole, random = picture.planes(picture.size)[0], np.random.default_rng(0)
    for _ in range(10):
        sides = random.uniform(0.1, 0.6, 2)
        corner = np.clip(random.uniform(-0.2, 1, 2), 0, 1 - sides)
        part, place = cropped_around(picture, (*corner, *sides))
        left, top, width, height = np.round(np.array(place) * np.tile(picture.size, 2)).astype(int)
        assert np.array_equal(part.planes(part.size)[0], whole[top : top + height, left : left + width])
        assert (place[:2] <= corner + 1e-9).all()
        assert (np.add(place[:2], place[2:]) >= corner + sides - 1e-9).all()
        assert place[2] * place[3] < 0.55
