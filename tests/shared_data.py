"""The example data sets, and the reference answers computed from them."""

import json
from pathlib import Path

from datasets import column

__all__ = ["ROOT", "answer", "column"]

ROOT = Path(__file__).parent.parent
_RECORDS = json.loads((ROOT / "tests/reference/answers.json").read_text())


def answer(record_id):
    """The `value` of one record of answers.json."""
    return next(record["value"] for record in _RECORDS if record["id"] == record_id)
