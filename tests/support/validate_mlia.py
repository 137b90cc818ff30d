"""validate_mlia.py SCHEMA_FOLDER, with a document on standard input. Prints each violation of schema 1.3.0."""

import json
import sys
from pathlib import Path

from jsonschema import Draft202012Validator
from referencing import Registry, Resource

folder = Path(sys.argv[1])
target = Resource.from_contents(json.loads((folder / "mlia-target-schema-1.0.0.json").read_text()))
validator = Draft202012Validator(
    json.loads((folder / "mlia-output-schema-1.3.0.json").read_text()),
    registry=Registry().with_resource("https://schemas.arm.com/mlia/target-1.0.0.json", target),
    format_checker=Draft202012Validator.FORMAT_CHECKER,
)
errors = [f"{error.json_path}: {error.message[:200]}" for error in validator.iter_errors(json.load(sys.stdin))]
print("\n".join(errors) or "valid", end="")
