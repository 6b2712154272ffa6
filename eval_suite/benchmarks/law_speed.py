"""How long the law commands take as whole processes, starting from a home with no law.

python -m eval_suite.benchmarks.law_speed
"""

import os
import tempfile
from pathlib import Path

from eval_suite.benchmarks.harness import PATENTRIAGE, real_data, time_process
from eval_suite.benchmarks.law_data import law_files
from patentriage import home
from patentriage.evidence.embedder import EMBEDDER


def main() -> None:
    files = law_files(real_data())
    commands: dict[str, list[object]] = {
        "import, with embedding": ["law", "import", *files],
        "import again: reading alone": ["law", "import", *files],
        "search": ["law", "search", "language of a divisional application"],
        "check": ["law", "check", "Art. 54(3) EPC, R. 126(9) and GL A-IV 1.4.3"],
        "deadline": ["deadline", "--from", "2015-01-15", "--period", "4m", "--notified"],
    }
    built_in = EMBEDDER.ready().parent
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PATENTRIAGE_HOME"] = folder
        (home.root() / built_in.name).symlink_to(built_in, target_is_directory=True)
        for name, command in commands.items():
            before = sum(os.times()[2:4])
            timing = time_process([*PATENTRIAGE, "eqe", *command], Path(folder) / "output")
            cpu = sum(os.times()[2:4]) - before
            print(f"{name:30} {timing.seconds:6.1f} s, CPU {cpu:5.1f} s, {timing.peak_mb:.0f} MB")


if __name__ == "__main__":
    main()
