"""A trained Global Prediction Architecture (Cabroni and Fallucchi, CEUR Workshop Proceedings 3092), in plain NumPy."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..consensus.networks import softmax
from .cce import closest_classes


class Dense(NamedTuple):
    weight: np.ndarray  # (in, out)
    bias: np.ndarray


class Norm(NamedTuple):
    """Batch normalisation with its statistics fixed."""

    scale: np.ndarray
    shift: np.ndarray


@dataclass(frozen=True)
class MLP:
    """Blocks of dense, batch norm and ReLU; then one more dense layer and a softmax."""

    dense: tuple[Dense, ...]
    norms: tuple[Norm, ...]

    def __call__(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The features (the last block's dense output) and the class probabilities."""
        hidden = inputs
        for dense, norm in zip(self.dense[:-1], self.norms, strict=True):
            features = hidden @ dense.weight + dense.bias
            hidden = np.maximum(features * norm.scale + norm.shift, 0)
        return features, softmax(hidden @ self.dense[-1].weight + self.dense[-1].bias)


class Layers(NamedTuple):
    """The (samples, classes) probabilities of GPA's three layers."""

    mlp: np.ndarray
    cce: np.ndarray
    combined: np.ndarray


def weighted_sum(mlp: np.ndarray, cce: np.ndarray, mlp_weight: float) -> np.ndarray:
    return mlp_weight * mlp + (1 - mlp_weight) * cce


@dataclass(frozen=True)
class GPA:
    mlp: MLP
    elements: np.ndarray  # (training samples, features)
    element_classes: np.ndarray  # (training samples, classes), one-hot
    kernel_width: float
    mlp_weight: float
    relevance_constants: np.ndarray  # (inputs,)

    def layers(self, inputs: np.ndarray) -> Layers:
        features, mlp = self.mlp(inputs)
        cce = closest_classes(features, self.elements, self.element_classes, self.kernel_width)
        return Layers(mlp, cce, weighted_sum(mlp, cce, self.mlp_weight))
