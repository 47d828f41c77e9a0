"""What the steps in `steps` do. Each module registers its own with `run.plays`."""

from importlib import import_module
from pkgutil import iter_modules

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
