"""The line search of Moré and Thuente (ACM TOMS 20, 1994), with the constants that L-BFGS-B gives it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

_DECREASE = 1e-3  # a step must gain this share of what the first slope promises
_FLATTENING = 0.9  # and its slope must be within this share of the first
_NARROWEST = 0.1  # relative width of a bracket
_SHRINKAGE = 0.66  # that a bracket must reach in two trials, or else it is halved
_GROWTH = (1.1, 4.0)  # of the last advance, while there is no bracket
_LONGEST = 1e10
_MOST_TRIALS = 20


class Trial(NamedTuple):
    """A step along the line, and the function and its slope there."""

    step: float
    value: float
    slope: float

    def tilted(self, slope: float) -> "Trial":
        return Trial(self.step, self.value - self.step * slope, self.slope - slope)


def search(try_step: Callable[[float], Trial], origin: Trial, step: float) -> Trial | None:
    """The last trial, if it meets the strong Wolfe conditions or the bracket allows no better one."""
    needed_slope = _DECREASE * origin.slope
    best = other = origin  # the ends of the bracket, once there is one
    is_bracketed = has_passed_minimum = False
    low, high = 0.0, step + _GROWTH[1] * step
    width, earlier_width = _LONGEST, 2 * _LONGEST
    for _ in range(_MOST_TRIALS):
        trial = try_step(step)
        gains_enough = trial.value <= origin.value + step * needed_slope
        if gains_enough and (abs(trial.slope) <= -_FLATTENING * origin.slope or step == _LONGEST):
            return trial
        if is_bracketed and _is_stuck(step, low, high):
            return trial
        has_passed_minimum = has_passed_minimum or (gains_enough and trial.slope >= 0)
        tilt = needed_slope if trial.value <= best.value and not (gains_enough or has_passed_minimum) else 0.0
        ours, theirs = trial.tilted(tilt), best.tilted(tilt)
        with np.errstate(all="ignore"):  # NaN uses up the trials
            step = _next_step(theirs, ours, other.tilted(tilt) if is_bracketed else None, low, high)
        if ours.value > theirs.value:
            other, is_bracketed = trial, True
        elif (ours.slope < 0 < theirs.slope) or (theirs.slope < 0 < ours.slope):
            best, other, is_bracketed = trial, best, True
        else:
            best = trial
        if is_bracketed:
            low, high = sorted([best.step, other.step])
            if high - low >= _SHRINKAGE * earlier_width:
                step = (low + high) / 2
            width, earlier_width = high - low, width
            if _is_stuck(step, low, high):
                step = best.step
        else:
            low, high = (step + growth * (step - best.step) for growth in _GROWTH)
            step = min(step, _LONGEST)
    return None


def _is_stuck(step: float, low: float, high: float) -> bool:
    return step <= low or step >= high or high - low <= _NARROWEST * high


def _next_step(best: Trial, trial: Trial, other: Trial | None, low: float, high: float) -> float:
    """The four cases of the paper's section 4. `other` is the bracket's second end."""
    span: float = np.float64(trial.step - best.step)  # which may divide by 0
    if trial.value > best.value:
        cubic = best.step + _cubic_share(best, trial) * span
        quadratic = best.step + best.slope / ((best.value - trial.value) / span + best.slope) / 2 * span
        return cubic if abs(cubic - best.step) < abs(quadratic - best.step) else (cubic + quadratic) / 2

    share, limit = _cubic_share(trial, best), high if span > 0 else low
    secant = trial.step - span * trial.slope / (trial.slope - best.slope)

    def distance(step: float) -> float:
        return abs(step - trial.step)

    if np.sign(trial.slope) * np.sign(best.slope) < 0:
        return max(secant, trial.step - share * span, key=distance)
    if abs(trial.slope) < abs(best.slope):
        cubic = trial.step - share * span if share < 0 else limit
        if other is None:
            return min(max(max(secant, cubic, key=distance), low), high)
        return min(secant, cubic, trial.step + _SHRINKAGE * (other.step - trial.step), key=distance)
    return limit if other is None else trial.step + _cubic_share(trial, other) * (other.step - trial.step)


def _cubic_share(start: Trial, end: Trial) -> float:
    """Where the cubic through both has its minimum, as a share of the way from `start` to `end`; NaN if nowhere."""
    span = np.float64(end.step - start.step)
    bend = 3 * (start.value - end.value) / span + start.slope + end.slope
    size = max(abs(bend), abs(start.slope), abs(end.slope))  # so that no square overflows
    root = np.sign(span) * size * np.sqrt((bend / size) ** 2 - (start.slope / size) * (end.slope / size))
    return (root - start.slope + bend) / (2 * root - start.slope + end.slope)
