"""The columns of a table or query, and which of them are private."""

from typing import NamedTuple

ANY_NAME = "*"


class Relation(NamedTuple):
    columns: tuple[tuple[str, bool], ...] = ()
    """Each has a case-folded name, or `ANY_NAME`, and whether it is private."""
    ordered: bool = True
    """Whether these are all the columns, in their order."""

    @property
    def any_private(self) -> bool:
        return any(private for _, private in self.columns)

    def has(self, name: str) -> bool:
        return any(own == name for own, _ in self.columns)

    def is_private(self, name: str) -> bool:
        return any(private and own in (name, ANY_NAME) for own, private in self.columns)

    def renamed(self, names: list[str]) -> "Relation":
        if not names:
            return self
        if not self.ordered:
            return uniform(self.any_private)
        pairs = zip(names, self.columns, strict=False)
        return Relation((*((name.casefold(), old[1]) for name, old in pairs), *self.columns[len(names) :]))

    def stacked_on(self, other: "Relation") -> "Relation":
        """As in a UNION: the names are these, and the values come from both."""
        if not (self.ordered and other.ordered and len(self.columns) == len(other.columns)):
            return uniform(True) if other.any_private else self
        pairs = zip(self.columns, other.columns, strict=True)
        return Relation(tuple((name, one or two) for (name, one), (_, two) in pairs))

    def as_view_of(self, query: "Relation") -> "Relation":
        if self.ordered and query.ordered:
            return self.stacked_on(query)
        if self.ordered:
            return Relation(tuple((name, own or query.is_private(name)) for name, own in self.columns))
        return Relation((*self.columns, *query.columns), ordered=False)


def uniform(private: bool) -> Relation:
    """Columns of which nothing is known but that all, or none, are private."""
    return Relation(((ANY_NAME, private),), ordered=False)


def side_by_side(parts: list[Relation], ordered: bool = True) -> Relation:
    columns = tuple(column for part in parts for column in part.columns)
    return Relation(columns, ordered and all(part.ordered for part in parts))
