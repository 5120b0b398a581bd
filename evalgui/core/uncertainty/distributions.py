"""The few quantiles and tails that intervals need. Importing scipy for them would take a second."""

import bisect
import math
from functools import lru_cache
from statistics import NormalDist

_TINY = 1e-300
_ALMOST_NORMAL = 1e5  # degrees of freedom beyond which one term of a series gives t to nine digits


@lru_cache(maxsize=64)
def normal_quantile(confidence: float) -> float:
    """The z of a two-sided interval."""
    return NormalDist().inv_cdf((1 + confidence) / 2)


def bonferroni(confidence: float, count: int) -> float:
    """The confidence that each of `count` intervals needs, for all to hold together with `confidence`."""
    return 1 - (1 - confidence) / max(count, 1)


def _student_density(t: float, freedom: float) -> float:
    a = freedom / 2
    logarithm = math.lgamma(a + 0.5) - math.lgamma(a) - (a + 0.5) * math.log1p(t * t / freedom)
    return math.exp(logarithm) / math.sqrt(freedom * math.pi)


def student_tails(t: float, freedom: float) -> float:
    """P(|T| ≥ |t|), by the incomplete beta function. Less than one degree of freedom counts as one."""
    if not t:
        return 1.0
    freedom = max(freedom, 1)
    a, x, rest = freedom / 2, freedom / (freedom + t * t), t * t / (freedom + t * t)
    front = abs(t) * _student_density(t, freedom)
    if x < (a + 1) / (a + 2.5):
        return front * beta_fraction(a, 0.5, x) / a
    return 1 - 2 * front * beta_fraction(0.5, a, rest)


@lru_cache(maxsize=256)
def student_quantile(confidence: float, freedom: float) -> float:
    """The t of a two-sided interval. It inverts `student_tails`, so that p-values and intervals agree."""
    t, freedom = normal_quantile(confidence), max(freedom, 1)
    if freedom > _ALMOST_NORMAL:
        return t * (1 + (t * t + 1) / (4 * freedom))
    while True:  # Newton's steps never overshoot, as the tails are convex and z is below t
        step = (student_tails(t, freedom) - (1 - confidence)) / (2 * _student_density(t, freedom))
        t += step
        if not step > 1e-9 * t:
            return t


def f_tail(value: float, upper: int, lower: int) -> float:
    """P(F ≥ value) for these degrees of freedom, by the incomplete beta function."""
    if value <= 0:
        return 1.0
    a, b, total = lower / 2, upper / 2, lower + upper * value
    x, rest = lower / total, upper * value / total
    front = math.exp(
        math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b) + a * math.log(x) + b * math.log(rest)
    )
    if x < (a + 1) / (a + b + 2):
        return front * beta_fraction(a, b, x) / a
    return 1 - front * beta_fraction(b, a, rest) / b


def chi_square_tail(value: float, freedom: int) -> float:
    """P(χ² ≥ value) for one or more whole degrees of freedom, as a finite sum."""
    half = value / 2
    if half <= 0 or math.isinf(half):
        return float(half <= 0)
    powers = (freedom / 2 - step for step in range(1, freedom // 2 + 1))
    tail = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(tail + (math.erfc(math.sqrt(half)) if freedom % 2 else 0.0), 1.0)


def binomial_cdf(k: float, n: float, p: float) -> float:
    """P(Binomial(n, p) ≤ k) for whole k and n, in a time that hardly grows with n."""
    if k < 0 or (p >= 1 and k < n):
        return 0.0
    if k >= n or p <= 0:
        return 1.0
    if k + 1 < p * (n + 3):
        return _mass(k, n, p) * p * beta_fraction(n - k, k + 1, 1 - p)
    return 1 - _mass(k + 1, n, p) * (1 - p) * beta_fraction(k + 1, n - k, p)


def _mass(k: float, n: float, p: float) -> float:
    """P(Binomial(n, p) = k) in saddle-point form: differences of `lgamma` lose their digits in billions."""
    if k in (0, n):
        return math.exp(n * (math.log(p) if k else math.log1p(-p)))
    excess = k - n * p
    deviance = k * math.log1p(excess / (n * p)) + (n - k) * math.log1p(-excess / (n * (1 - p)))
    remainder = _stirling_error(n) - _stirling_error(k) - _stirling_error(n - k)
    return math.exp(remainder - deviance) * math.sqrt(n / (math.tau * k * (n - k)))


def _stirling_error(n: float) -> float:
    if n > 100:
        return (1 / 12 - 1 / (360 * n * n)) / n
    return math.lgamma(n + 1) - (n + 0.5) * math.log(n) + n - math.log(math.tau) / 2


def beta_fraction(a: float, b: float, x: float) -> float:
    """The continued fraction of the incomplete beta function, for x below its mean."""
    upper, lower = 1.0, 1 / ((1 - (a + b) * x / (a + 1)) or _TINY)
    value, m = lower, 0
    while True:
        m += 1
        middle = a + 2 * m
        even = m * (b - m) * x / ((middle - 1) * middle)
        odd = -(a + m) * (a + b + m) * x / (middle * (middle + 1))
        before = value
        for term in (even, odd):
            lower, upper = 1 / ((1 + term * lower) or _TINY), (1 + term / upper) or _TINY
            value *= lower * upper
        if not abs(value - before) > 1e-13 * abs(value):
            return value


@lru_cache(maxsize=1024)
def most_failures(n: int, rate: float, risk: float) -> int:
    """The most failures in n that still rule out a failure rate above `rate`; -1 where even none does not."""
    return bisect.bisect_right(range(n + 1), risk, key=lambda k: binomial_cdf(k, n, rate)) - 1


def fewest_trials(rate: float, risk: float) -> float:
    """How many trials without a failure rule out a failure rate above `rate`, which is under 1."""
    return math.ceil(math.log(risk) / math.log1p(-rate) - 1e-9) if rate > 0 else math.inf


@lru_cache(maxsize=1 << 14)
def highest_rate(k: float, n: float, risk: float) -> float:
    """The exact (Clopper–Pearson) upper limit of a rate seen k times in n, rounded up."""
    low, high = k / n, min((k + 10 * math.sqrt(k) + 30) / n, 1.0)
    for _ in range(20):
        middle = (low + high) / 2
        low, high = (low, middle) if binomial_cdf(k, n, middle) <= risk else (middle, high)
    return high


def exact_lower_limit(k: float, n: float, risk: float) -> float:
    """The Clopper–Pearson lower limit of a rate seen k times in n. Neither needs to be whole."""
    if k <= 0:
        return 0.0
    a, b = k, n - k + 1
    target = math.log(risk * a) + math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    logit = math.log(a / b) - math.sqrt(1 / a + 1 / b)
    for _ in range(50):  # Newton's steps, which are safe as the tail's logarithm is concave in the logit
        rest = -math.log1p(math.exp(logit))
        fraction = beta_fraction(a, b, math.exp(logit + rest))
        step = (a * (logit + rest) + b * rest + math.log(fraction) - target) * fraction / a
        logit -= step
        if abs(step) < 1e-10:
            break
    return math.exp(logit) / (1 + math.exp(logit))


def two_sided(z: float, freedom: float | None) -> float:
    """The two-sided p-value: by Student's t given degrees of `freedom`, else by the normal distribution."""
    return math.erfc(abs(z) / math.sqrt(2)) if freedom is None else student_tails(z, freedom)


def two_sided_quantile(confidence: float, freedom: float | None) -> float:
    """The number of standard errors in half of the interval that agrees with `two_sided`."""
    return normal_quantile(confidence) if freedom is None else student_quantile(confidence, freedom)
