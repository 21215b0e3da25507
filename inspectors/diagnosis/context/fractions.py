"""Memory fractions that are written as something else."""


def is_out_of_range(fraction: float | None) -> bool:
    return fraction is not None and not 0 < fraction <= 1


def meant_fraction(written: float | None, usual: float) -> float:
    """For one that is out of range. A percentage is the usual slip, and any other figure says nothing of the intent."""
    return written / 100 if written and 10 <= written < 100 else usual
