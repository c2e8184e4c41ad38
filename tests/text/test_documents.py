import pytest
from hypothesis import given
from hypothesis import strategies as st

from otherwords.text.documents import LONGEST_SEGMENT, Document


@given(st.text("ab1. \t\r\n<&é"))
def test_text_comes_back_as_it_was(text):
    document = Document.from_text(text)
    assert document.filled(document.segments) == text
    assert all(segment == segment.strip() and "\n" not in segment for segment in document.segments)


def test_a_long_line_is_cut_between_sentences():
    segments = Document.from_text("One more sentence. " * 500).segments
    assert all(len(segment) <= LONGEST_SEGMENT and segment.endswith(".") for segment in segments)
    assert sum(segment.count("One") for segment in segments) == 500


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<!DOCTYPE html><a title="a > b">one\n two</a>', '<!DOCTYPE html><a title="a > b">ONE TWO</a>'),
        ("a<!-- b <i> -->c<style>d</style>e<br>f", "A<!-- b <i> -->C<style>d</style>E<br>F"),
        ('<p translate="no">a<p>b</p>c</p>d', '<p translate="no">a<p>b</p>c</p>D'),
        ('<img class="notranslate">a<pre> b\n</pre>c', '<img class="notranslate">A<pre> b\n</pre>C'),
        ("a &lt;b&gt; 1 < 2<i>&lt;3</i>&nbsp;", "A &lt;B&gt; 1 &lt; 2<i>&lt;3</i>&nbsp;"),
        ("a<script>b", "A<script>b"),
    ],
)
def test_only_the_prose_of_html_changes(markup, expected):
    document = Document.from_html(markup)
    assert document.filled([segment.upper() for segment in document.segments]) == expected
