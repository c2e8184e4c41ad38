"""Counting bits in one instruction, which numba does not offer."""

from typing import Any

from numba.extending import intrinsic


def _count_bits(typing_context: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return bits(bits), generate


count_bits: Any = intrinsic(_count_bits)
"""In a kernel, `count_bits(n)` is `n.bit_count()`, of the same type as `n`."""
