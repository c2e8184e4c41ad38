"""From a text to a summary whose values are all found, each with what bears it out."""

from otherwords.sql.checking import filters, numbers
from otherwords.sql.checking.evidence import Evidence
from otherwords.sql.checking.mentions import find_mentions
from otherwords.sql.checking.summary import Summary


def read_summary(text: str, evidence: Evidence) -> Summary:
    summary = Summary(text)
    find_mentions(summary, evidence)
    filters.explain_restated_filters(summary, evidence)
    numbers.explain_numbers(summary, evidence)
    return summary
