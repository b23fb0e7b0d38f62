import pytest

from ncrt_core.cli import main


@pytest.fixture
def ncrt(tmp_path, monkeypatch, capsys):
    """Runs a command in the test's folder, and gives its output. `ncrt.told` is its stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*words, fails=None):
        try:
            code = main([*map(str, words), "--workspace", "workspace"])
        except SystemExit as stop:
            code = stop.code
        out, err = capsys.readouterr()
        assert code == (2 if fails else 0), err
        if fails:
            assert fails in err
            assert len(err.splitlines()) == 1
        run.told = err
        return out

    return run
