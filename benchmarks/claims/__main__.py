"""python -m benchmarks.claims [claimers] [links] [growth]"""

import sys

from benchmarks.claims import claimers, growth, links

PARTS = {"claimers": claimers.main, "links": links.main, "growth": growth.main}

for part in sys.argv[1:] or PARTS:
    PARTS[part]()
