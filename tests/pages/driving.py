"""Reading and pressing what AppTest shows."""

import html

from ncrt_core.workspace.maps import load_map
from ncrt_core.workspace.scans import array_path, save_array


def widget(widgets, words):
    return next(found for found in widgets if words in found.label)


def press(page, words):
    return widget(page.button, words).click().run()


def text(page):
    assert not page.exception, page.exception[0].stack_trace
    parts = [*(part.proto.body for part in page.get("html")), *page.markdown.values]
    return html.unescape(" ".join([*parts, *page.caption.values, *page.subheader.values]))


def without_umap(session):
    """Stores the PCA map in its place, so that Explore starts no job."""
    places = load_map(session.workspace, session.scan.id).places
    save_array(array_path(session.workspace, session.scan.id, "umap"), places)
