"""`python -m ncrt_core.samples`, or `make data`: download every public sample that is missing."""

import sys

from ncrt_core.errors import EXPECTED_ERRORS, explain
from ncrt_core.samples.catalogue import public_samples, samples_folder

failures = 0
for sample in public_samples().values():
    print(sample.offer, flush=True)
    try:
        sample.fetch()
    except EXPECTED_ERRORS as error:
        failures += 1
        print(explain(error, command_line=True), file=sys.stderr)
print(f"{len(public_samples()) - failures} of {len(public_samples())} are in {samples_folder()}.")
sys.exit(2 if failures else 0)
