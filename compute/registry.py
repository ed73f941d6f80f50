"""Finds the methods of a package that declares one a module, as METHOD."""

import pkgutil
from collections.abc import Mapping
from importlib import import_module
from typing import Any, TypeVar

from compute.errors import UserError

Method = TypeVar("Method")


def declared_methods(package: str, default: str) -> dict[str, Any]:
    """By key, the default first."""
    modules = pkgutil.iter_modules(import_module(package).__path__)
    methods = [import_module(f"{package}.{module.name}").METHOD for module in modules]
    return {method.key: method for method in sorted(methods, key=lambda method: method.key != default)}


def pick_method(methods: Mapping[str, Method], key: str) -> Method:
    if key not in methods:
        raise UserError(f'There is no method "{key}". The methods are {", ".join(methods)}.')
    return methods[key]
