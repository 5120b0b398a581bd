"""The keys of the JSON report are public. These are those of schema 1, and none of them may go."""

import json

import numpy as np
import pytest

from evalgui.cli import run
from tests.running import key_paths, spelt_out

COUNTS = "counts.{tp,fp,fn,tn}"
AREAS = "roc_auc,average_precision"
RATES = (
    "accuracy,balanced_accuracy,flagged_per_day,flagged_share,fnr,fpr,lr_negative,lr_positive,npv,precision,"
    "recall,specificity,youden"
)
OTHER_METRICS = "corner_distance,f1,f_beta,kappa,mcc"
METRICS = f"metrics.{{{RATES},{OTHER_METRICS},cost,flagged}}"
MESSAGE = "{code,message}"
TEST = "difference,p,p_holm,reason,z"
MCNEMAR = f"{TEST},only_a_right,only_b_right"
AVERAGED = f"{{{AREAS},precision,recall,f1}}"


def with_intervals(keys):
    return f"interval_notes,{{intervals,interval_methods}}.{{{keys}}}"


POINT = (
    f"threshold,set_by,requirements_met,goal.require,{COUNTS},{METRICS},"
    "guarantee.{confidence,holds,message,method}"
)
INTERVALS = with_intervals(
    f"{RATES},{OTHER_METRICS},{AREAS},roc_auc_logit,partial_auc,partial_auc_standardised"
)
DECIDED = (
    f"{AREAS},lower_is_positive,{POINT},goal.minimize,{INTERVALS},per_day.{{flagged,tp,fp,fn}},"
    "cost.{total,per_case,per_day,saving_against_all,saving_against_none},"
    "optimism.{{expected,seen}.{cost,precision,recall,specificity},samples,samples_with_a_threshold,"
    "threshold_range},"
    f"review.{{{POINT},goal.maximize,bands.{{flag,review,pass}}.{{share,positives,negatives,per_day}}}}"
)
SCORED = (
    "partial_auc.{metric,from,to,raw,standardised},"
    "gains.{rescaled,{at_threshold,top}.{flagged_share,gain,lift},top.threshold},"
    f"calibration.{{brier,log_loss,rescaled,intercept,intercept_with_slope,slope,notes.{MESSAGE},"
    "observed_expected,smooth.{predicted,observed,low,high,knots,interval_note},"
    f"{with_intervals('intercept,slope,brier,observed_expected')},"
    "bins.{interval,mean_predicted,observed,positives,range,total},"
    "net_benefit.{at_threshold.{model,treat_all,interval},intervals,model,thresholds,treat_all}}"
)
IN_A_PART = (
    f"{AREAS},prevalence,psi,psi_floor,small,threshold,{COUNTS},{METRICS},"
    f"intervals.{{{RATES},{AREAS},prevalence}}"
)
IN_A_SEGMENT = (
    f"{IN_A_PART},at_fixed_prevalence.{{prevalence,{{,intervals.}}{{average_precision,precision}}}}"
)
IN_THE_SECOND_FILE = f"{IN_A_PART},requirements_met"

ALWAYS = f"""
    schema task label rows rows_skipped rows_filtered notices.{MESSAGE}
    columns.{{labels,scores,predicted,count,weight,cluster}}
    settings.{{prevalence,volume,beta,cost.{{fp,fn}},confidence,bootstrap,seed}}
    split.{{column,grouping,psi_baseline,segment,findings.*.{MESSAGE}}}
    {{segments.*,second_file}}.{{rows,small}} second_file.{{file,rows_skipped}}
"""
MANY = f"""
    averages.{{macro,weighted}}.{{{with_intervals(AVERAGED)}}}
    averages.micro.{{{with_intervals("precision,recall,f1")},intervals.{AVERAGED}}}
    {{,segments.*.,second_file.}}{{averages.{{micro,macro,weighted}}.{AVERAGED},per_class.*.support}}
    per_class.*.{{{SCORED},{INTERVALS}}}
"""
KEYS = {
    "binary": f"""
        positive {{,segments.*.,second_file.}}{{positives,negatives}} verdict.{MESSAGE}
        models.*.{{{DECIDED},{SCORED},{{intervals,interval_methods}}.cost}}
        comparisons.{{*,{{,average_precision.}}{{{TEST},interval}}}}
        comparisons.mcnemar.{{,positives.,negatives.}}{{{MCNEMAR}}}
        segments.*.models.*.{{{IN_A_SEGMENT}}} second_file.models.*.{{{IN_THE_SECOND_FILE}}}
    """,
    "multiclass": f"""
        {MANY} averages.micro.interval_methods.{AVERAGED}
        confusion.*.* coverage.{{min_confidence,coverage,accuracy,answered,wrong}}
        {{,segments.*.,second_file.}}overall.{{accuracy,kappa,mcc,roc_auc_hand_till}}
        {{,segments.*.,second_file.}}per_class.*.{{{AREAS},threshold,{COUNTS},{METRICS}}}
        overall.{{{with_intervals("accuracy,kappa,mcc")},intervals.roc_auc_hand_till}}
        per_class.*.one_vs_rest.{{{DECIDED},{{intervals,interval_methods}}.cost}}
        segments.*.per_class.*.one_vs_rest.{{{IN_A_SEGMENT}}}
        second_file.per_class.*.one_vs_rest.{{{IN_THE_SECOND_FILE}}}
    """,
    "multilabel": f"""
        {MANY} per_class.*.{{{DECIDED},{{intervals,interval_methods}}.cost}}
        {{,segments.*.,second_file.}}overall.{{accuracy,hamming_loss}}
        overall.{{{with_intervals("hamming_loss")},intervals.accuracy}}
        segments.*.per_class.*.{{{IN_A_SEGMENT}}} second_file.per_class.*.{{{IN_THE_SECOND_FILE}}}
    """,
}
ROLES = {
    "binary": "--label label --score p_a --score p_b --positive a",
    "multiclass": "--label label --score p_a --score p_b --score p_c --min-confidence 0.5",
    "multilabel": "--task multilabel --label a --label b --label c --score p_a --score p_b --score p_c",
}
EVERYTHING = (
    "--minimize cost --require recall>=0.5 --guarantee --cost fp=1,fn=3 --prevalence 0.2 --volume 900"
    " --review-maximize precision --review-require recall>=0.9 --by site --fixed-prevalence 0.1"
    " --bootstrap 100 --partial-auc recall=0.5:1 --format json"
)


@pytest.mark.parametrize("task", KEYS)
def test_a_report_with_everything_has_every_key_of_schema_1(task, write, capsys):
    random, lines = np.random.default_rng(0), ["label,a,b,c,p_a,p_b,p_c,site"]
    for row in range(300):
        flags = np.eye(3, dtype=int)[row % 3]
        cells = ["abc"[row % 3], *flags, *random.dirichlet(1 + 2 * flags), "ab"[row % 2]]
        lines.append(",".join(map(str, cells)))
    path = str(write("\n".join(lines)))
    assert run(["report", path, *ROLES[task].split(), *EVERYTHING.split(), "--try-on", path]) == 0
    found = key_paths(json.loads(capsys.readouterr().out), names={"a", "b", "c", "p_a", "p_b"})
    assert spelt_out(ALWAYS + KEYS[task]) - found == set()
