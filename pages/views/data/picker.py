"""Choosing a table: a sample, an upload, a file on this machine, or one opened before."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import streamlit as st
from streamlit.typing import UploadedFile

from ncrt_core.errors import EXPECTED_ERRORS, explain
from ncrt_core.io.sources import find_sources
from ncrt_core.os_names import readable
from ncrt_core.samples.catalogue import PublicSample, public_samples
from ncrt_core.schema.label_choice import NEW_LABEL, UnclearLabel
from ncrt_core.schema.labelling import OneClass
from ncrt_core.session.default_options import options_for
from ncrt_core.session.launch import offered_files, read_launch
from ncrt_core.session.opening import joined_sources, open_dataset, open_demo
from ncrt_core.session.session import open_session
from ncrt_core.workspace.datasets import Dataset, list_datasets, save_dataset
from pages.common.tab import switch_to, workspace
from pages.common.text import errors_shown, show_text


@dataclass(frozen=True)
class Picked:
    """Files on their way to being a dataset, which may first need a question answered."""

    paths: Sequence[Path]
    uploads: tempfile.TemporaryDirectory[str] | None = None  # removed when this is dropped
    like: Dataset | None = None  # the table that these files are new traffic for
    added_to: Dataset | None = None


def show_picker(current: Dataset | None) -> None:
    launch = read_launch()
    if launch.not_one_table and not current:
        st.write("These files do not make one table. Choose one, or several that belong together.")
    elif launch.named and not launch.dataset and "dataset" not in st.session_state:
        st.session_state.setdefault("picked", Picked(launch.paths))
    adding = current and st.toggle(
        "Add the files to the table that is open",
        help="Its decisions and settings stay. Otherwise they open as a table of their own.",
        key=f"adding{st.session_state.get('openings', 0)}",
    )
    added_to = current if adding else None
    machine, upload, before, demo = st.tabs(
        ["On this machine", "Upload", "Opened before", "Demo and samples"]
    )
    with machine:
        _pick_from_folders(added_to)
    with upload:
        _pick_upload(added_to)
    with before:
        _pick_earlier()
    with demo:
        st.write(
            "A synthetic day of office traffic, with scattered and block errors in its labels."
        )
        demo_button("Open the demo")
        st.write(
            "Public datasets, labelled by their makers. Nothing is downloaded until you click."
        )
        for sample in public_samples().values():
            with st.container(horizontal=True, vertical_alignment="center"):
                sample_button(sample, key="all")
                show_text(f"By {sample.credit}. Copy: {sample.repository}", "quiet")
    if picked := st.session_state.get("picked"):
        _open(picked, current)


def demo_button(words: str, *, primary: bool = False) -> None:
    if st.button(words, type="primary" if primary else "secondary"):
        session = open_session(workspace(), switch_to(open_demo(workspace())))
        if not session.scans:
            session.start_scan()
        st.switch_page("pages/explore.py")


def sample_button(sample: PublicSample, key: str) -> None:
    if st.button(sample.offer, key=f"sample {key} {sample.name}"):
        with errors_shown(), st.spinner("Downloading…"):
            st.session_state["picked"] = Picked(sample.fetch())


@st.cache_data(ttl=5, show_spinner="Looking for tables…")
def _offers() -> dict[str, list[Path]]:
    return offered_files(Path.cwd(), read_launch().paths)


def _pick_from_folders(added_to: Dataset | None) -> None:
    offers = _offers()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = st.multiselect(
            "Files or a folder",
            offers,
            placeholder="Choose one, or several to open as one table"
            if offers
            else "No tables here",
            select_all=False,
            key=f"files{st.session_state.get('openings', 0)}",
        )
        if st.button("Add to the table" if added_to else "Open table", disabled=not names):
            paths = [path for name in names for path in offers[name]]
            st.session_state["picked"] = Picked(paths, added_to=added_to)
    show_text(
        readable(f"Under {Path.cwd()}. For another place, start with: ncrt app PATH"), "quiet"
    )


def _pick_upload(added_to: Dataset | None) -> None:
    key = f"upload{st.session_state.get('openings', 0)}"

    def keep() -> None:
        uploads = st.session_state[key]
        st.session_state["picked"] = (
            replace(_saved(uploads), added_to=added_to) if uploads else None
        )

    st.file_uploader(
        "CSV, TSV, Parquet, JSON Lines, xlsx, ARFF, Zeek or Argus; plain, gzip or zip",
        accept_multiple_files=True,
        key=key,
        on_change=keep,
    )


def _saved(uploads: list[UploadedFile]) -> Picked:
    folder = tempfile.TemporaryDirectory()
    paths = []
    for number, upload in enumerate(sorted(uploads, key=lambda upload: upload.name)):
        paths.append(Path(folder.name, str(number), Path(upload.name).name))
        paths[-1].parent.mkdir()
        paths[-1].write_bytes(upload.getbuffer())
    return Picked(paths, folder)


def _pick_earlier() -> None:
    earlier = {dataset.id: dataset for dataset in list_datasets(workspace())}

    def words(dataset_id: str) -> str:
        return f"{earlier[dataset_id].full_title} · {dataset_id[:6]}"

    chosen = st.selectbox(
        "Datasets in this workspace, the latest first",
        earlier,
        index=None,
        format_func=words,
        placeholder="Choose one" if earlier else "None yet",
        key=f"earlier{st.session_state.get('openings', 0)}",
    )
    if chosen:
        _opened(save_dataset(workspace(), earlier[chosen]))


def _open(picked: Picked, current: Dataset | None) -> None:
    label_key = f"label{hash(tuple(picked.paths))}"
    try:
        with st.spinner("Reading the table…"):
            sources = find_sources(picked.paths)
            label, like = st.session_state.get(label_key), picked.like and picked.like.label
            if picked.added_to:
                sources = joined_sources(picked.added_to.sources(workspace()), sources)
                label = label or picked.added_to.label
            options = options_for(workspace(), sources, label=label, like_label=like)
            dataset = open_dataset(workspace(), sources, options, temporary=bool(picked.uploads))
    except UnclearLabel as unclear:
        show_text("It is not clear which column holds the labels.", "warning")
        offers = {name: name for name in unclear.candidates}
        offers |= {NEW_LABEL: "None: it has no labels"} if unclear.may_be_none else {}
        st.selectbox("Which column is the label?", offers, None, offers.__getitem__, key=label_key)
        _offer_as_new_traffic(picked, current)
    except OneClass as error:
        show_text(explain(error), "error")
        _offer_as_new_traffic(picked, current)
    except EXPECTED_ERRORS as error:
        st.session_state["picked"] = None
        show_text(explain(error), "error")
    else:
        if picked.like:
            st.session_state["new traffic"] = {dataset.id: picked.like.id}
        _opened(dataset)


def _offer_as_new_traffic(picked: Picked, current: Dataset | None) -> None:
    if current is None or picked.like:
        return
    if st.button(
        "Open it as new traffic",
        help="To be judged by the table that is open now. It may have one class, or no labels.",
    ):
        st.session_state["picked"] = replace(picked, like=current)
        st.rerun()


def _opened(dataset: Dataset) -> None:
    switch_to(dataset)
    # New keys empty the pickers, and fold them away.
    st.session_state.update(picked=None, openings=st.session_state.get("openings", 0) + 1)
    st.rerun()
