import pytest

from ncrt_core.cli import main


@pytest.fixture
def ncrt(tmp_path, monkeypatch, capsys):
    """Runs a command in the test's folder, and gives its output. `ncrt.told` is its stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*words, fails=None, code=0):
        try:
            exited = main([*map(str, words), "--workspace", "workspace"])
        except SystemExit as stop:
            exited = stop.code
        out, err = capsys.readouterr()
        assert exited == (2 if fails else code), err
        if fails:
            assert fails in err
            assert len(err.splitlines()) == 1
        run.told = err
        return out

    return run
