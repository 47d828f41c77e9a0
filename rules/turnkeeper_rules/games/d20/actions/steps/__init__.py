"""Steps that are one clause each: their fields, their pattern and their words.

`plays` has what they do, so that a `does` can be read without the rules.
"""

from importlib import import_module
from pkgutil import iter_modules

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
