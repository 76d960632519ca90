import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def table():
    rng = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "y": rng.normal(size=24),
            "Length": rng.uniform(1, 2, 24),
            "k": np.arange(24) % 4,
            "g": np.resize(["b", "a", "c"], 24),
            "h": np.resize(["u", "v"], 24),
            "年龄": rng.normal(size=24),
            "body mass": rng.normal(size=24),
        }
    )
