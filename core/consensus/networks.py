"""Trained members as plain arrays: all their outputs, and their gradients, in one batched pass.

Serving needs nothing but NumPy, which starts quickly and keeps no state between threads.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Literal

import numpy as np

Activation = Literal["relu", "tanh", "silu"]


def _relu(x: np.ndarray, with_slope: bool) -> np.ndarray | None:
    np.maximum(x, 0, out=x)
    return np.sign(x) if with_slope else None


def _tanh(x: np.ndarray, with_slope: bool) -> np.ndarray | None:
    np.tanh(x, out=x)
    return 1 - x * x if with_slope else None


def _silu(x: np.ndarray, with_slope: bool) -> np.ndarray | None:
    # x·sigmoid(x), through tanh, which cannot overflow.
    gate = np.multiply(x, 0.5)
    np.tanh(gate, out=gate)
    gate *= 0.5
    gate += 0.5
    x *= gate
    return gate + x * (1 - gate) if with_slope else None


# Each works in place, and returns its slope if asked.
ACTIVATIONS = {"relu": _relu, "tanh": _tanh, "silu": _silu}


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def top_two(scores: np.ndarray) -> np.ndarray:
    """(…, classes) 1 at the largest and -1 at the second largest: a `direction` for `Networks.gradient`."""
    return np.array([-1, 1]) @ np.eye(scores.shape[-1])[scores.argsort(axis=-1)[..., -2:]]


def expand(inputs: np.ndarray, numbers: int, knots: np.ndarray) -> np.ndarray:
    """Add a soft step, tanh(x - knot), per knot and number: a member can then bend each input's effect cheaply."""
    return np.concatenate([inputs, *(np.tanh(inputs[..., :numbers] - knot) for knot in knots.tolist())], axis=-1)


@dataclass(frozen=True)
class Networks:
    """Dense networks of equal depth. A narrower member is padded with zeros."""

    weights: tuple[np.ndarray, ...]  # per layer (members, inputs, outputs)
    biases: tuple[np.ndarray, ...]  # per layer (members, 1, outputs)
    activations: tuple[Activation, ...]  # per member
    numbers: int  # how many leading input columns get soft steps
    knots: np.ndarray

    def __len__(self) -> int:
        return len(self.activations)

    @property
    def classes(self) -> int:
        return self.weights[-1].shape[-1]

    @classmethod
    def join(cls, teams: Sequence["Networks"]) -> "Networks":
        def padded(arrays: Sequence[np.ndarray]) -> np.ndarray:
            shape = np.max([array.shape for array in arrays], axis=0)
            return np.concatenate(
                [np.pad(a, [(0, 0), (0, shape[1] - a.shape[1]), (0, shape[2] - a.shape[2])]) for a in arrays]
            )

        return replace(
            teams[0],
            weights=tuple(map(padded, zip(*(team.weights for team in teams), strict=True))),
            biases=tuple(map(padded, zip(*(team.biases for team in teams), strict=True))),
            activations=tuple(name for team in teams for name in team.activations),
        )

    def astype(self, dtype: type) -> "Networks":
        return replace(
            self,
            weights=tuple(weight.astype(dtype) for weight in self.weights),
            biases=tuple(bias.astype(dtype) for bias in self.biases),
        )

    def rescaled(self, scale: np.ndarray, offset: np.ndarray) -> "Networks":
        """Networks whose outputs are these × scale (members,) + offset (members, classes)."""
        scale = scale[:, None, None]
        return replace(
            self,
            weights=(*self.weights[:-1], self.weights[-1] * scale),
            biases=(*self.biases[:-1], self.biases[-1] * scale + offset[:, None]),
        )

    def expand(self, inputs: np.ndarray) -> np.ndarray:
        return expand(inputs, self.numbers, self.knots)

    def first_layer(self, expanded: np.ndarray) -> np.ndarray:
        """(rows, expanded columns) → (members, rows, width), before the activation."""
        summed = expanded @ self.weights[0]
        summed += self.biases[0]
        return summed

    def _activate(self, summed: np.ndarray, with_slope: bool) -> np.ndarray | None:
        slopes, start = [], 0
        for name, run in groupby(self.activations):
            stop = start + len(list(run))
            if (slope := ACTIVATIONS[name](summed[start:stop], with_slope)) is not None:
                slopes.append(slope)
            start = stop
        return None if not slopes else slopes[0] if len(slopes) == 1 else np.concatenate(slopes)

    def finish(
        self, summed: np.ndarray, with_slopes: bool = False
    ) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
        """Run on from `first_layer`, overwriting it: the logits (members, rows, classes), and a function that takes a
        gradient with respect to them back to one with respect to `summed`."""
        slopes = []
        for weight, bias in zip(self.weights[1:], self.biases[1:], strict=True):
            slopes.append(self._activate(summed, with_slopes))
            summed = summed @ weight
            summed += bias

        def back(gradient: np.ndarray) -> np.ndarray:
            for weight, slope in zip(self.weights[:0:-1], slopes[::-1], strict=True):
                gradient = gradient @ weight.mT
                gradient *= slope
            return gradient

        return summed, back

    def logits(self, inputs: np.ndarray) -> np.ndarray:
        """(rows, columns) → (rows, members, classes), before the softmax."""
        return self.finish(self.first_layer(self.expand(inputs)))[0].swapaxes(0, 1)

    def gradient(self, inputs: np.ndarray, direction: np.ndarray) -> np.ndarray:
        """(rows, members, columns): each member's gradient of Σ direction × logits with respect to its input.

        `direction` broadcasts to (rows, members, classes); [-1, 1] gives the Jacobian difference of two classes.
        """
        expanded = self.expand(inputs)
        logits, back = self.finish(self.first_layer(expanded), with_slopes=True)
        direction = np.broadcast_to(direction, logits.swapaxes(0, 1).shape).swapaxes(0, 1).astype(logits.dtype)
        by_expanded = back(direction) @ self.weights[0].mT
        columns = inputs.shape[1]
        steps = (1 - expanded[:, columns:] ** 2) * by_expanded[..., columns:]
        result = by_expanded[..., :columns]
        result[..., : self.numbers] += steps.reshape(*steps.shape[:2], len(self.knots), self.numbers).sum(axis=2)
        return result.swapaxes(0, 1)
