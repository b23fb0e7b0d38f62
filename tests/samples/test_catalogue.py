import gzip
import socket
from hashlib import sha256

import msgspec
import pytest

from ncrt_core.errors import InputError
from ncrt_core.samples.catalogue import MIRROR_SETTING, SampleFile, public_samples, samples_folder
from tests.io.samples import zipped


def test_a_sample_is_downloaded_once_and_kept_as_its_name_says(mirror):
    (path,) = mirror.sample.fetch()
    assert gzip.decompress(path.read_bytes()) == mirror.files["flows.csv"]
    path.write_bytes(b"edited by its owner")
    assert mirror.sample.fetch()[0].read_bytes() == b"edited by its owner"
    assert mirror.asked == ["/a/b/c0/flows.csv"]


def test_a_table_is_taken_out_of_its_zip(mirror):
    mirror.files["a+b.zip"] = content = zipped({"other.csv": "no", "t.csv": "x,label\n"})
    file = SampleFile("t.csv", "a+b.zip", 8, sha256(content).hexdigest(), "t.csv")
    (path,) = msgspec.structs.replace(mirror.sample, files=(file,)).fetch()
    assert path.read_text() == "x,label\n"


@pytest.mark.parametrize(
    ("served", "cause"),
    [(b"<html>Sign in", "wrong SHA-256"), (None, "answered 404"), ("down", "no whole answer")],
)
def test_a_failed_download_says_why_and_keeps_nothing(mirror, monkeypatch, served, cause):
    mirror.files["flows.csv"] = served
    with socket.create_server(("127.0.0.1", 0)) as closed:
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
    if served == "down":
        monkeypatch.setenv(MIRROR_SETTING, address)
    with pytest.raises(InputError, match=cause):
        mirror.sample.fetch()
    assert not samples_folder().exists()


def test_the_catalogue_has_the_checksums_of_the_tables_that_the_tests_read(public_data):
    """A file that comes packed is not compared, since it may have been packed anew."""
    files = [file for sample in public_samples().values() for file in sample.files]
    for file in (file for file in files if not file.path.endswith((".zip", ".gz"))):
        content = (public_data / file.name).read_bytes()
        content = gzip.decompress(content) if file.name.endswith(".gz") else content
        assert (len(content), sha256(content).hexdigest()) == (file.size, file.sha256), file.name
