"""statreport schema"""

import json
from argparse import Namespace

from statreport.study.config import Config


def run(_: Namespace) -> None:
    print(
        json.dumps(
            {"$schema": "https://json-schema.org/draft/2020-12/schema"} | Config.model_json_schema(), indent=1
        )
    )
