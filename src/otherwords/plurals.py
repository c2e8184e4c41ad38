"""Counts in messages."""


def counted(n: int, noun: str) -> str:
    """
    >>> counted(1, "pair"), counted(1200, "line")
    ('1 pair', '1,200 lines')
    """
    return f"{n:,} {noun}{'s' * (n != 1)}"
