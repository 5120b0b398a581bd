"""A planned study as text or JSON. The keys are public: docs/planning.md lists them."""

from evalgui.analysis.number_text import share_text
from evalgui.analysis.planning.assumptions import ASSUMPTIONS
from evalgui.analysis.planning.study_plan import StudyPlan
from evalgui.core.planning.sizes import Size
from evalgui.messages import GENERAL, _, using_field
from evalgui.report.json_report import SCHEMA
from evalgui.report.json_values import Json, message_keys
from evalgui.report.parts import printable
from evalgui.views.planning import plan_wording
from evalgui.views.planning.power_plot import power_curve

_LINES = 8  # of the table of power against size


def plan_text(plan: StudyPlan) -> str:
    table = [
        f"  {share_text(chance):>7}  {plan_wording.size_text(plan.study.size(count))}"
        for count, chance in power_curve(plan, _LINES).items()
        if count > 2 or count == plan.count
    ]
    parts = [
        [plan_wording.headline(plan), plan_wording.chance_text(plan)],
        [_("For the protocol"), f"  {plan_wording.protocol_text(plan)}"],
        [_("Power by the formula") if plan.count_for_interval else _("Power against size"), *table],
        [plan_wording.pilot_text(plan), *map(str, plan_wording.cautions(plan))],
    ]
    blocks = ("\n".join(printable(line) for line in lines if line) for lines in parts)
    return "\n\n".join(filter(None, blocks)) + "\n"


def _counts(size: Size) -> Json:
    return {**size._asdict(), "total": size.total}


def _sized(plan: StudyPlan, count: int) -> Json:
    chance, recruit = plan.study.chance(count), _counts(plan.recruited(count))
    return {**_counts(plan.study.size(count)), "power": chance, "recruit": recruit}


@using_field(GENERAL)
def plan_json(plan: StudyPlan) -> Json:
    report: Json = {"schema": SCHEMA, "question": plan.question, **_sized(plan, plan.count)}
    if plan.question == "width":
        report["for_power"] = _sized(plan, plan.count_for_power) if plan.count_for_power else None
    if count := plan.count_for_interval:
        report["for_interval"] = _sized(plan, count)
    report["assumptions"] = {
        key: value if ASSUMPTIONS[key].parse else bool(value) for key, value in plan.values.items()
    }
    if plan.pilot:
        pilot = plan.pilot.areas_for(plan.question)
        report["pilot"] = {
            "models": list(pilot.names),
            "positives": pilot.positives,
            "negatives": pilot.negatives,
            "taken": [*plan.taken, "variance"] if plan.has_pilot_variance else list(plan.taken),
        }
    report["protocol"] = plan_wording.protocol_text(plan)
    report["notices"] = [message_keys(caution) for caution in plan_wording.cautions(plan)]
    curve = power_curve(plan, 40).items()
    report["curve"] = [{**plan.study.size(count)._asdict(), "power": chance} for count, chance in curve]
    return report
