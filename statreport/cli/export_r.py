"""statreport export-r"""

from argparse import Namespace

from statreport.cli.progress import progress
from statreport.parity.export import export_r


def run(options: Namespace) -> None:
    with progress():
        files = export_r(options.config, options.output, options.overrides)
    print("Wrote:", *files, sep="\n  ")
    print("In that folder, `Rscript analysis.R` writes fixture.json, for `statreport check --fixture`.")
