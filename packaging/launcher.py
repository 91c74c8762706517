"""Where the stand-alone application starts."""

import os
import sys

from softcombi_gui.__main__ import main

# There is no interpreter to start joblib's worker processes with, so it uses threads.
os.environ["JOBLIB_MULTIPROCESSING"] = "0"
if sys.platform == "linux":
    # A browser or file manager started from the window must not load the libraries that are bundled here.
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")

main()
