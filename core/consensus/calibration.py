"""Each member's temperature and class offsets, fitted on rows that it was not trained on."""

import numpy as np

from .networks import softmax

# A weak pull toward leaving a member as it is, which matters only when there are few rows.
PRIOR_STRENGTH = 2.0


def _fit_member(logits: np.ndarray, one_hot: np.ndarray) -> np.ndarray:
    from scipy.optimize import minimize  # slow to import, and the pages reach this module through the targets

    unchanged = np.array([1.0] + [0.0] * logits.shape[1])

    def loss_and_gradient(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        probabilities = softmax(logits * parameters[0] + parameters[1:])
        error, change = probabilities - one_hot, parameters - unchanged
        loss = -np.log((probabilities * one_hot).sum(axis=1) + 1e-300).sum() + PRIOR_STRENGTH * change @ change / 2
        return loss, np.array([(error * logits).sum(), *error.sum(axis=0)]) + PRIOR_STRENGTH * change

    bounds = [(0.01, None)] + [(None, None)] * logits.shape[1]
    return minimize(loss_and_gradient, unchanged, jac=True, method="L-BFGS-B", bounds=bounds).x


def fit_calibration(calibration_logits: np.ndarray, outcome: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Logits (rows, members, classes) → scale (members,) and offset (members, classes), by maximum likelihood."""
    one_hot = np.eye(calibration_logits.shape[-1])[outcome]
    fitted = np.array([_fit_member(logits, one_hot) for logits in calibration_logits.swapaxes(0, 1)])
    return fitted[:, 0], fitted[:, 1:]
