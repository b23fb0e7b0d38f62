import tracemalloc

from ncrt_core.io.formats.lines import read_lines


def test_utf8_text_is_read_without_a_copy():
    content = ("1," * 200 + "Web Attack – XSS\n").encode() * 20_000
    tracemalloc.start()
    try:
        lines = read_lines("web.csv", content)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (len(lines), lines.encoding) == (20_000, "utf_8")
    assert peak < len(content) / 2
