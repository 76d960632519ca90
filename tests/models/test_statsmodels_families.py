import subprocess
import sys

SCRIPT = """
import pickle, sys
import statreport as sr

data = sr.read_data(sys.argv[1])
fit = sr.glm("I(Rings > 9) ~ Shell", data, family='binomial(link = "probit")')
fit = pickle.loads(pickle.dumps(fit))
print("scipy.stats" in sys.modules)

import scipy.stats, statsmodels.api as sm

own = sm.GLM(data.Rings > 9, sm.add_constant(data.Shell), sm.families.Binomial(sm.families.links.Probit())).fit()
print(abs(own.params.to_numpy() - fit.coef().to_numpy()).max() < 1e-4, len(fit.statsmodels.conf_int()))
print(sm.families.Poisson().get_distribution(2.0).mean(), type(scipy.stats.norm).__name__)
"""


def test_a_glm_does_not_load_scipy_stats_and_leaves_statsmodels_whole(root):
    command = [sys.executable, "-c", SCRIPT, root / "examples/abalone/abalone.csv"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed.split() == ["False", "True", "2", "2.0", "norm_gen"]
