"""SQL responses: English that is true to a query and its result, and a check of anyone else's."""

from typing import TYPE_CHECKING

from otherwords.lazy import lazy_exports

if TYPE_CHECKING:
    from otherwords.sql.checking import check
    from otherwords.sql.describing import describe
    from otherwords.sql.description import Description

__all__ = ["Description", "check", "describe"]
__getattr__ = lazy_exports(
    __name__, {"Description": "description", "check": "checking", "describe": "describing"}
)
