"""One method a module, declared as METHOD. Pages list them, so they import heavy libraries late."""

import pkgutil
from functools import cache
from importlib import import_module

from compute.composition.method import Method
from compute.errors import UserError

DEFAULT_METHOD = "submodular"


@cache
def all_methods() -> dict[str, Method]:
    """By key, the default first."""
    methods = [import_module(f"{__name__}.{module.name}").METHOD for module in pkgutil.iter_modules(__path__)]
    return {method.key: method for method in sorted(methods, key=lambda method: method.key != DEFAULT_METHOD)}


def method_named(key: str) -> Method:
    if key not in all_methods():
        raise UserError(f'There is no method "{key}". The methods are {", ".join(all_methods())}.')
    return all_methods()[key]
