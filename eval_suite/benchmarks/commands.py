"""Times each everyday command as a whole process, on small and large real inputs."""

import os
import shlex
import tempfile
from contextlib import chdir
from pathlib import Path
from statistics import median_low

import click

from eval_suite.benchmarks.harness import PATENTRIAGE, real_data, time_process, write_ideas

# In order: each may use what an earlier one made. Those marked can be repeated.
REPEATED = "*"
COMMANDS = """\
*--help
models fetch
*config
*doctor
*models list
*auth status
*audit
*screen 1.jsonl
*screen 1.jsonl --evidence none
*screen 1.jsonl -o memo.docx
*screen 1.jsonl --dry-run --threshold 1
screen 100.jsonl -o out.csv
screen 100.jsonl -o out.html
screen 100.jsonl -o out.xlsx
screen {many}.jsonl -o out.csv
index build 100.jsonl -o few
index build {many}.jsonl -o many
index add 1.jsonl --index many
*index info many
*index search 'ceramic separator' --index many
*screen 1.jsonl --index many
*screen 1.jsonl --index many --chart
*corpus info {data}/patents/outcomes.parquet
eqe import {data}/eqe
*eqe list
*eqe show --year 2015
*eqe run --year 2015 --llm always-false
*eqe run --year all --llm random
*eqe report -o report.html
*eqe deadline --from 2015-01-15 --period 4m --notified
*eqe terms"""


@click.command()
@click.option("--many", default=1000, help="Ideas in the large input.")
def main(many: int) -> None:
    data = real_data()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        os.environ |= {"PATENTRIAGE_HOME": f"{scratch}/home", "PATENTRIAGE_TEST_DATA": str(data)}
        for count in (1, 100, many):
            write_ideas(Path(f"{count}.jsonl"), count)
        for line in COMMANDS.splitlines():
            typed = line.removeprefix(REPEATED)
            command = [*PATENTRIAGE, *(w.format(many=many, data=data) for w in shlex.split(typed))]
            runs = range(3 if line.startswith(REPEATED) else 1)
            timing = median_low([time_process(command, Path("out.txt")) for _ in runs])
            print(f"{typed.format(many=many, data='DATA')}: {timing}", flush=True)


if __name__ == "__main__":
    main()
