import subprocess
import sys


def test_kills_a_full_disk_and_a_crowd_lose_nothing():
    """In a process of its own, since it forks, and RocksDB's threads are running in this one."""
    words = [sys.executable, "-m", "benchmarks.durability", "--quick"]
    result = subprocess.run(words, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    for done in ("3 killed while committing", " refused", "8 commits", " readings"):
        assert done in result.stdout
