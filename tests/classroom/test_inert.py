import re

import pytest
from nbconvert.filters import markdown2html_mistune
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from minigraph.classroom import inert


@pytest.mark.parametrize(
    "source",
    [
        "<script>alert(1)</script>",
        "```mermaid\n</pre><img src=x onerror=alert(1)>\n```",
        "$<svg onload=alert(1)>$",
        "[a](javascript:alert(1))",
        "[a](\n java&#115;cript:alert(1))",
        "[a]\n\n[a]: javascript:alert(1)",
        "<javascript:alert(1)>",
        "![a](attachment:gone.png)",
    ],
)
def test_nothing_in_a_written_answer_can_run_or_break_the_page(source):
    page = markdown2html_mistune(inert.markdown(source, {})["source"])
    assert not re.search(r"<(script|img|svg|a)\b", page)


def test_formulas_links_and_pasted_pictures_survive():
    cell = inert.markdown(
        "**As** $a<b$, [see](https://example.org) ![](attachment:sketch.png)",
        {"sketch.png": {"image/png": "AAAA"}, "x.svg": {"image/svg+xml": "<svg/>"}},
    )
    assert list(cell["attachments"]) == ["sketch.png"]
    renderer = IPythonRenderer(escape=False, attachments=cell["attachments"])
    page = MarkdownWithMath(renderer=renderer).render(cell["source"])
    for part in "<strong>As<", "$a&lt; b$", 'href="https://example.org"', "image/png;base64,AAAA":
        assert part in page
