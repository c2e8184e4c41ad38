"""Whether someone else's summary is true to a query and its result."""

from otherwords.sql.checking.judging import check
from otherwords.sql.checking.verdict import Problem, Verdict

__all__ = ["Problem", "Verdict", "check"]
