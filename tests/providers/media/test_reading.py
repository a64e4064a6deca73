import datetime
import io

import av
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from factwright.api.checker import Checker
from factwright_core.domain.media import Detection, Metadata
from factwright_core.errors import InputError
from factwright_core.runtime.parts import Runner
from factwright_core.settings.sections import MediaSettings
from factwright_providers.media.detectors import detect
from factwright_providers.media.geolocation import Geolocator, countries
from factwright_providers.media.metadata import read_metadata
from factwright_providers.media.ocr import read_text
from tests.providers.media.pictures import CAPTION, as_media, caption_band, saved, scene

PICTURE = scene(1, (64, 48))


def tags(time="2019:03:08 18:30:00", latitude=(33.0, 27.0, 0.0)):
    exif = Image.Exif()
    exif.update({Base.Make: "Acme", Base.Model: "One", Base.Software: "Retoucher 2"})
    exif[IFD.Exif] = {Base.DateTimeOriginal: time, Base.OffsetTimeOriginal: "-03:00"}
    exif[IFD.GPSInfo] = {
        GPS.GPSLatitudeRef: "S",
        GPS.GPSLatitude: latitude,
        GPS.GPSLongitudeRef: "W",
        GPS.GPSLongitude: (70.0, 39.0, 36.0),
    }
    return exif.tobytes()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF"])
def test_exif_gives_time_place_and_software(kind):
    assert read_metadata(as_media(saved(PICTURE, kind, exif=tags()))) == Metadata(
        taken=datetime.datetime.fromisoformat("2019-03-08T18:30:00-03:00"),
        position=(-33.45, -70.66),
        camera="Acme One",
        software="Retoucher 2",
    )


def test_absent_and_senseless_fields_stay_empty():
    assert read_metadata(as_media(PICTURE)) == Metadata()
    odd = read_metadata(as_media(saved(PICTURE, exif=tags("0000:00:00 00:00:00", (123.0, 0.0, 0.0)))))
    assert odd == Metadata(camera="Acme One", software="Retoucher 2")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@given(damage=st.lists(st.tuples(st.integers(6, len(tags()) - 1), st.integers(0, 255)), max_size=4))
def test_damaged_exif_does_not_cost_the_picture(kind, damage):
    exif = bytearray(tags())
    for place, value in damage:
        exif[place] = value
    position = read_metadata(as_media(saved(PICTURE, kind, exif=bytes(exif)))).position
    assert position is None or abs(position[0]) <= 90


def test_xmp_fills_in_and_declares_generated_content():
    xmp = b"""<rdf:Description xmp:CreatorTool="Paint &amp; Dream" Iptc4xmpExt:DigitalSourceType=
        "http://cv.iptc.org/newscodes/digitalsourcetype/trainedAlgorithmicMedia">
        <photoshop:DateCreated>2024-05-01T10:00:00</photoshop:DateCreated></rdf:Description>"""
    assert read_metadata(as_media(saved(PICTURE, xmp=xmp))) == Metadata(
        taken=datetime.datetime(2024, 5, 1, 10),
        software="Paint & Dream",
        ai_markers=("trainedAlgorithmicMedia",),
    )


def test_a_video_gives_its_time_and_place():
    out = io.BytesIO()
    with av.open(out, "w", format="mov") as file:
        file.metadata.update(creation_time="2021-06-01T08:00:00Z", location="+40.4168-003.7038/")
        stream = file.add_stream("mpeg4", width=64, height=48)
        file.mux(stream.encode(av.VideoFrame.from_image(PICTURE)) + stream.encode())
    metadata = read_metadata(as_media(out.getvalue()))
    assert metadata.taken == datetime.datetime(2021, 6, 1, 8, tzinfo=datetime.UTC)
    assert metadata.position == (40.4168, -3.7038)


def test_text_is_read_with_its_place():
    (line,) = read_text(saved(caption_band(scene(1))))
    assert (line.text, line.region.place) == (CAPTION, "bottom")
    assert read_text(saved(scene(1))) == ()


def test_a_clip_model_ranks_every_country_and_its_vectors_are_kept(tiny_clip, tmp_path):
    settings = MediaSettings(geolocator=tiny_clip)
    places = Geolocator(settings, tmp_path / "cache").locate(saved(PICTURE), limit=1000)
    assert {place.code: place.country for place in places} == countries()
    assert countries()["ES"] == "Spain"
    shares = [place.confidence for place in places]
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(1, abs=0.01)
    (kept,) = (tmp_path / "cache").iterdir()
    written = kept.stat().st_mtime_ns
    assert Geolocator(settings, tmp_path / "cache").locate(saved(PICTURE)) == places[:5]
    assert kept.stat().st_mtime_ns == written


def test_a_geolocator_must_encode_text():
    with pytest.raises(InputError, match=r"media\.geolocator: facebook/dinov2-small does not encode text"):
        Geolocator(MediaSettings(geolocator="facebook/dinov2-small")).locate(saved(PICTURE))


def suspicious(data, mime):
    return 0.9, f"{mime} starting {data[:2].hex()}"


def abstaining(data, mime):
    return None


def broken(data, mime):
    raise RuntimeError("no weights")


def shouting(data, mime):
    return 97


async def awaited(data, mime):
    return 0.2


async def test_detectors_fail_one_by_one():
    runners = [Runner(x.__name__, lambda x=x: x) for x in (broken, suspicious, abstaining, shouting, awaited)]
    failed, *others = await detect(runners, as_media(PICTURE))
    assert failed.detail == "The detector failed: RuntimeError: no weights"
    assert 'in broken\n    raise RuntimeError("no weights")' in failed.traceback
    assert others == [
        Detection(detector="suspicious", score=0.9, detail="image/jpeg starting ffd8"),
        Detection(detector="shouting", detail="The detector gave 97, not a score from 0 to 1."),
        Detection(detector="awaited", score=0.2),
    ]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("json.loads", "Write it as python:MODULE:FUNCTION"),
        ("no_such_module:detect", "cannot import no_such_module"),
        ("math:pi", "math has no callable 'pi'"),
    ],
)
def test_a_wrong_detector_name_fails_at_the_start(name, message):
    with pytest.raises(InputError, match=message):
        Checker(media={"detectors": [name]})
