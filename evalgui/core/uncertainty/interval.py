"""An interval with its method, or the reason that there is none."""

import math
from typing import NamedTuple

from evalgui.messages import Message


class Interval(NamedTuple):
    low: float = math.nan
    high: float = math.nan
    method: Message | None = None  # its code is the method's key in JSON
    caveat: Message | None = None  # why it may be too narrow
    reason: Message | None = None  # why there is none

    @property
    def exists(self) -> bool:
        return self.reason is None


WILSON = Message("wilson", "Wilson")
WILSON_EFFECTIVE = Message("wilson_effective", "Wilson, effective sample size")
COMBINED = Message("mover", "Wilson limits combined (MOVER)")
EXACT = Message("clopper_pearson", "Exact binomial (Clopper–Pearson)")
EXACT_EFFECTIVE = Message("clopper_pearson_effective", "Clopper–Pearson, effective sample size")
EXACT_COMBINED = Message("mover_exact", "Clopper–Pearson limits combined (MOVER)")
UNSEEN_ROWS = Message("unseen_rows", "Widened for unseen heavy rows")
STUDENTISED = Message("bootstrap_t", "Bootstrap-t")
STUDENTISED_WILSON = Message("bootstrap_t_wilson", "Outer limits of bootstrap-t and Wilson")
SKEWED = Message("hall", "Hall's correction for skew")
SKEWED_WILSON = Message("hall_wilson", "Outer limits of Hall and Wilson")
LOG_METHOD = Message("log", "Log method")
DELONG = Message("delong", "DeLong")
DELONG_WEIGHTED = Message("delong_weighted", "DeLong, weighted")
DELONG_CLUSTERED = Message("delong_clustered", "DeLong for clusters")
DELONG_LOGIT = Message("delong_logit", "DeLong, logit scale")
LOGIT_NEWCOMBE = Message("logit_newcombe", "Outer limits of logit and Newcombe")
SEPARATION_BOUND = Message("separation_bound", "Bound from separate pairs")
PERCENTILE = Message("bootstrap_percentile", "Bootstrap, percentile")
PERCENTILE_WIDENED = Message("bootstrap_widened", "Bootstrap, widened to Wilson limits")
ON_CURVE = Message("bootstrap_on_curve", "Bootstrap, threshold chosen afresh")
BOOTSTRAP_LOGIT = Message("bootstrap_logit", "Bootstrap, logit scale")

FEW_ERRORS = Message("few_errors", "It is based on very few errors, so it may be too narrow.")
FEW_ROWS = Message("few_rows", "It is based on few rows of one kind, so it may be too narrow.")
FEW_CLUSTERS = Message("few_clusters", "It is based on few clusters, so it may be too narrow.")
FEW_DOMINATE = Message("few_dominate", "A few rows carry much of the amount, so it may be too narrow.")
UNEVEN_WEIGHTS = Message("uneven_weights", "A few rows carry much of the weight, so it may be too narrow.")

UNDEFINED = Interval(reason=Message("undefined", "The value itself is undefined."))
NEEDS_BOOTSTRAP = Interval(reason=Message("needs_bootstrap", "Its interval needs the bootstrap."))
OF_THIS_FILE = Interval(reason=Message("of_this_file", "It is a count in this file, not an estimate."))
NO_METHOD = Interval(reason=Message("no_method", "This figure has no interval."))
NOT_YET = Interval(reason=Message("not_yet", "Calculating…"))
TOO_LITTLE = Interval(
    reason=Message("too_little", "An interval needs two or more independent cases of each class.")
)
NO_SPREAD = Interval(
    reason=Message(
        "no_spread",
        "These rows show no variation to measure, but that does not mean that the value is certain.",
    )
)
