"""From what the members read back to clinical values, so that a made-up input can be shown and assessed as typed."""

import numpy as np

from ...consensus.encoding import SOFT_CLIP, Encoder, as_read


def unscaled(encoder: Encoder, scaled: np.ndarray) -> np.ndarray:
    """(rows, numbers) the inverse of `Encoder.scale`, within the training range."""
    inside = (scaled.clip(*encoder.scaled_range) / SOFT_CLIP).clip(-1 + 1e-15, 1 - 1e-15)
    numbers = SOFT_CLIP * np.arctanh(inside) * encoder.spread + encoder.centre
    logged = ~np.isnan(encoder.shift)
    numbers[:, logged] = np.exp(numbers[:, logged]) - encoder.shift[logged]
    return numbers.clip(encoder.low, encoder.high)


def routine_values(encoder: Encoder, inputs: np.ndarray) -> np.ndarray:
    """Complete inputs (rows, columns) → values (rows, fields), with no optional test measured."""
    values = np.zeros((len(inputs), len(encoder.fields)))
    numbers = len(encoder.numbers)
    values[:, encoder.numbers] = unscaled(encoder, inputs[:, :numbers])
    values += inputs[:, numbers:] * encoder.indicators[:, 1].clip(min=0) @ encoder.membership[numbers:]
    return as_read(encoder.fields, np.where(encoder.optional, np.nan, values))
