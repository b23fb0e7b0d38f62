"""Reading and pressing what AppTest shows."""

import html


def widget(widgets, words):
    return next(found for found in widgets if words in found.label)


def press(page, words):
    return widget(page.button, words).click().run()


def text(page):
    assert not page.exception, page.exception[0].stack_trace
    parts = [*(part.proto.body for part in page.get("html")), *page.markdown.values]
    return html.unescape(" ".join([*parts, *page.caption.values, *page.subheader.values]))
