"""When a segment or a set has too few cases to stand alone."""

FEW_OF_A_CLASS = 30


def is_few(cases: float) -> bool:
    return cases < FEW_OF_A_CLASS - 1e-6
