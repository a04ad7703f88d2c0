"""Write an adapter that lies between one and another that was trained on from it.

A run on new data drifts on what it rarely reviews. Going back part of the way mends that, and keeps most of the gain.
"""

from pathlib import Path

import click
import numpy as np
from safetensors.numpy import load_file, save_file


@click.command(help=__doc__)
@click.argument("before", type=click.Path(exists=True, path_type=Path))
@click.argument("after", type=click.Path(exists=True, path_type=Path))
@click.argument("target", type=click.Path(path_type=Path))
@click.option("--share", default=0.7, show_default=True, help="How far to go towards AFTER.")
def main(before: Path, after: Path, target: Path, share: float) -> None:
    ends = ({name: values.astype(np.float32) for name, values in load_file(each).items()} for each in (before, after))
    first, last = ends
    save_file({name: ((1 - share) * first[name] + share * last[name]).astype(np.float16) for name in first}, target)


if __name__ == "__main__":
    main()
