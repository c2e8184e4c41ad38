from dataclasses import dataclass


@dataclass(frozen=True)
class Note:
    """A way in which a query may not do what its author meant."""

    kind: str
    text: str
