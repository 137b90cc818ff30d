#!/usr/bin/python3 -B
"""Makes the pictures of the tutorial and the README again, and the output that the tutorial quotes.

Run it after `./run test`, on an idle machine. Nothing changes unless the whole tutorial can be followed.
"""

import shutil
import tempfile
from pathlib import Path

from tst_tutorial import TUTORIAL, follow_tutorial, parse_arguments

if __name__ == "__main__":
    options = parse_arguments(__doc__)
    with tempfile.TemporaryDirectory() as pictures:
        TUTORIAL.write_text(follow_tutorial(options.programs, options.tools, Path(pictures)))
        for picture in Path(pictures).iterdir():
            shutil.copyfile(picture, TUTORIAL.parent / "images" / picture.name)
