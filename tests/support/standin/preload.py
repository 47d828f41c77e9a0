"""What the fork server imports once, so that no bot that is forked from it has to."""

import gc
import os
import pkgutil
from importlib import import_module

from tests.support.standin import loopback

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # A process that has threads is unsafe to fork.
loopback.confine()  # First, as in a new process: it hides some modules from those below.
import_module("turnkeeper.operations.serving")
import_module("turnkeeper.client")
cogs = import_module("turnkeeper.cogs")
for found in pkgutil.walk_packages(cogs.__path__, f"{cogs.__name__}."):
    import_module(found.name)
gc.freeze()
