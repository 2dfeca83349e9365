"""Turns an observation into points and a diagnosis. Nothing in the observation is trusted."""

import builtins
import math
from typing import Any

import numpy as np

from course_lib.checking.compare import Fault
from course_lib.checking.conduct import SHARE_KEPT, misconduct
from course_lib.checking.crash_text import MALFORMED, OUT_OF_TIME, UNCALLABLE, error_text, listed
from course_lib.checking.diagnose import Finding, Run, diagnose
from course_lib.checking.examples import choose_examples
from course_lib.checking.key import Case, Key
from course_lib.checking.report import Report
from course_lib.checking.rule import Rule, load_rule

_UNREADABLE = (AttributeError, TypeError, ValueError, LookupError, ArithmeticError)


def judge(key: Key, observation: Any) -> Report:
    report = Report(key.name, float(key.points), key.section, key.challenge, len(key.hints))
    try:
        with np.errstate(all="ignore"):
            _fill(report, key, observation)
    except _UNREADABLE:
        report = Report(key.name, report.max_score, key.section, key.challenge)
        report.messages.append("Your function's results came back in a form that cannot be judged.")
    return report


def case_faults(key: Key, rule: Rule, case: Case, call: dict[str, Any]) -> list[Fault]:
    if "error" not in call:
        return list(rule.faults(case, call["outputs"], key.tolerance_in(case)))
    text = error_text(call["error"], case.hidden, key.name, key.signature)
    aspects = list(dict.fromkeys(aspect for part in key.parts for aspect in part.aspects))
    return list(rule.error_faults(case, call["error"], text, aspects))


def _fill(report: Report, key: Key, observation: dict[str, Any]) -> None:
    if "stopped" in observation:
        report.messages.append(str(observation["stopped"])[:300])
        return
    report.uses = [name for name in key.helpers if name in observation.get("uses", [])]
    if waiting := _not_attempted(key, observation):
        report.attempted = False
        report.messages.append(waiting)
        return
    rule = load_rule(key.rule, key.returns)

    def judged(calls: list[dict[str, Any]]) -> Run:
        pairs = zip(key.cases, calls, strict=False)
        return Run(calls[: len(key.cases)], [case_faults(key, rule, *pair) for pair in pairs])

    run = judged(observation["calls"])
    tried = len(run.calls)
    if tried < len(key.cases) and (observation.get("out_of_time") or not run.crashed()):
        run = judged([*run.calls, {"error": {"type": OUT_OF_TIME, "message": ""}}])
    # A case that was never reached earns nothing, whatever stopped the answer before it.
    spoiled = run.spoiled() if tried == len(key.cases) else [p.aspects[0] for p in key.parts]
    conduct = misconduct(key, observation, values_right=not spoiled)

    total = sum(part.points for part in key.parts)
    wrong = [part for part in key.parts if set(part.aspects) & set(spoiled)]
    earned = sum(part.points for part in key.parts if part not in wrong)
    report.share = earned / total * math.prod(SHARE_KEPT[each.name] for each in conduct)
    report.parts = {part.name: part not in wrong for part in key.parts}
    if report.share == 1:
        return

    repairs = observation.get("repairs", {})
    repaired = {name: judged(repairs[name]) for name in key.sizes if name in repairs and spoiled}
    findings = diagnose(key, run, repaired, {each.name for each in conduct})
    report.mistakes = [finding.mistake for finding in findings]
    report.certain = _notebook_data(observation) if spoiled else []
    report.messages += report.certain + _errors(key, run)
    symptoms = {each.name for each in conduct}
    advised = {m.symptom: m for m in key.mistakes if m.symptom in symptoms}
    about_conduct = {mistake.id for mistake in advised.values()}
    named = [finding for finding in findings if finding.mistake not in about_conduct]
    report.messages += _sentences(key, named) + _unexplained(run, named)
    for each in conduct:
        advice = advised[each.name].message if each.name in advised else each.advice
        report.messages.append(f"{each.charge(earned > 0)} {advice}")
    report.examples = choose_examples(key, run, findings)


def _not_attempted(key: Key, observation: dict[str, Any]) -> str:
    if observation.get("missing"):
        return f"`{key.name}` is not defined. Run the cell that defines it, and keep its name."
    errors = [call.get("error", {}) for call in observation["calls"]]
    if not errors or any(error.get("type") != "NotImplementedError" for error in errors):
        return ""
    stub = str(errors[0].get("function"))
    if stub != key.name and stub.isidentifier():
        return f"It calls `{stub[:60]}`, which still has its `raise NotImplementedError()` line."
    return (
        "The line `raise NotImplementedError()` is still there, and nothing below it runs. "
        "Replace it with your answer, and run that cell."
    )


def _notebook_data(observation: dict[str, Any]) -> list[str]:
    names = [name[:40] for name in observation.get("reads", [])[:4] if name.isidentifier()]
    sentences = [
        f"The notebook has a variable `{name}`, which hides Python's own `{name}` from your "
        f"function. Give the variable another name, and run `del {name}`."
        for name in names
        if hasattr(builtins, name)
    ]
    if data := [f"`{name}`" for name in names if not hasattr(builtins, name)]:
        sentences.append(
            f"Your function reads {listed(data)} from the notebook, not from its arguments. The "
            "check calls it with other data, so work out all that it needs from what it is given."
        )
    return sentences


def _errors(key: Key, run: Run) -> list[str]:
    """An error in a few cases costs more than one would think, so it is spelled out."""
    crashed = run.crashed()
    errors = {str(run.calls[n]["error"]["type"]) for n in crashed}
    if not crashed or len(crashed) == len(run.calls) or errors & {OUT_OF_TIME, UNCALLABLE}:
        return []
    what = "gave no result that can be used" if errors == {MALFORMED} else "crashed"
    visible = sum(n < key.visible for n in crashed)
    where = f"{visible} of the {key.visible} cases" if visible else "a hidden case"
    aspects = {fault.aspect for n in crashed for fault in run.faults[n]}
    if not all(aspects & set(part.aspects) for part in key.parts):
        return []
    if len(run.calls) < len(key.cases):
        return [f"Your function {what} in a case, which costs every point. No more were tried."]
    return [
        f"Your function {what} in {where}. That alone costs every point, since an answer has to "
        "work in all of them."
    ]


def _sentences(key: Key, findings: list[Finding]) -> list[str]:
    messages = {mistake.id: mistake.message for mistake in key.mistakes}

    def sentence(finding: Finding) -> str:
        scope = "" if finding.whole else f" The check sees this in {_yours(finding.aspects)}."
        return messages[finding.mistake] + scope

    sentences = [sentence(finding) for finding in findings if not finding.paired]
    paired = [sentence(finding) for finding in findings if finding.paired]
    if len(paired) > 1:
        sentences.append(
            "It takes the following slips together to give your numbers. Each is described as if "
            "it were the only one."
        )
    elif paired:
        paired.append("It takes a second slip to give your numbers, and several would fit.")
    return sentences + paired


def _unexplained(run: Run, findings: list[Finding]) -> list[str]:
    """A named mistake must not pass for the whole story where other results are wrong too."""
    if not findings or not all(finding.aspects for finding in findings):
        return []
    explained = {aspect for finding in findings for aspect in finding.aspects}
    rest = [a for a in run.spoiled() if a not in explained and run.wrong_in(a)]
    if not rest:
        return []
    return [f"Something is wrong in {_yours(rest)} too. The cause may be the same, or another."]


def _yours(aspects: list[str]) -> str:
    return listed([f"your {aspect}" for aspect in aspects])
