from ncrt_core.workspace.launch import offered_files


def test_the_picker_offers_tables_under_its_folders_and_nothing_else(tmp_path):
    names = ["start/a.csv", "start/days/1.csv.gz", "start/days/2.csv", "start/.git/x.csv"]
    for name in [*names, "start/notes.md", "named.csv", "private/secret.csv"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "start/link.csv").symlink_to(tmp_path / "private/secret.csv")
    (tmp_path / "start/linked").symlink_to(tmp_path / "private")
    offers = offered_files(tmp_path / "start", (tmp_path / "named.csv",))
    assert list(offers) == ["named.csv", "a.csv", "days/ (2 files)", "days/1.csv.gz", "days/2.csv"]
    assert offers["days/ (2 files)"] == [tmp_path / name for name in names[1:3]]
