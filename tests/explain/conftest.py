import numpy as np
import pytest

from core.consensus.fitting import Recipe, fit_uncalibrated


@pytest.fixture(scope="session")
def quorum(small_cohort):
    return fit_uncalibrated(small_cohort, Recipe(), 2)


@pytest.fixture(scope="session")
def published(small_cohort):
    """Two ReLU and three tanh members."""
    return fit_uncalibrated(small_cohort.take(np.arange(300)), Recipe("paper"), 2)


@pytest.fixture(scope="session")
def ward(model):
    """Values (rows, fields) near the shipped model's examples; every second row has unknown values."""
    from core.clinical.form import Form

    rng = np.random.default_rng(0)
    examples = [e for e in model.examples if e.status in ("accepted", "ambiguous")]
    values = np.vstack([Form.of_example(model.fields, e.title, e.values).patient.values for e in examples])
    values = values[np.arange(48) // 2 % len(values)]
    numbers = model.quorum.encoder.numbers
    varied = [index for index in numbers if model.fields[index].name not in ("ph", "temperature", "sodium")]
    values[:, varied] *= rng.uniform(0.85, 1, (len(values), len(varied)))
    values = np.where(model.quorum.encoder.unknown(values), model.quorum.reference, values)
    values[1::2, 1:][rng.random(values[1::2, 1:].shape) < 0.15] = np.nan
    return values
