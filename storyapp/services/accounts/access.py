"""Who may see what. A row belongs to the `Owned` row, such as a collection, that it would be deleted with."""

from collections.abc import Iterator
from functools import cache, reduce
from operator import or_
from typing import Any, TypeVar

from django.contrib.auth.models import AnonymousUser, User
from django.contrib.contenttypes.fields import GenericRel
from django.core.exceptions import PermissionDenied
from django.db.models import CASCADE, ForeignKey, Model, Q, QuerySet
from django.shortcuts import get_object_or_404

from storyapp.models.access import Owned

ModelT = TypeVar("ModelT", bound=Model)
Visitor = User | AnonymousUser


def visible(user: Visitor, rows: type[ModelT] | QuerySet[ModelT]) -> QuerySet[ModelT]:
    """Rows that belong to no `Owned` row are for admins alone."""
    found = rows.all() if isinstance(rows, QuerySet) else rows._default_manager.all()
    if user.is_superuser:
        return found
    if not (user.is_authenticated and (paths := _paths_to_owned(found.model))):
        return found.none()
    return found.filter(reduce(or_, (Q(**{f"{path}pk__in": _ids(user, model)}) for path, model in paths)))


def get_visible(user: Visitor, rows: type[ModelT] | QuerySet[ModelT], **lookup: Any) -> ModelT:
    """Another person's row answers 404, exactly as a missing one does."""
    return get_object_or_404(visible(user, rows), **lookup)


def owner_for(user: Visitor) -> User | None:
    """The owner of what this person makes. An admin is one too, and so keeps it if their role changes."""
    return user if isinstance(user, User) else None


def manages(user: Visitor, owned: Owned) -> bool:
    return user.is_superuser or (user.is_authenticated and owned.owner_id == user.pk)


def require_manager(user: Visitor, owned: Owned) -> None:
    if not manages(user, owned):
        raise PermissionDenied(f"Only the owner of this {owned._meta.verbose_name} or an admin can do that.")


def require_admin(user: Visitor) -> None:
    if not user.is_superuser:
        raise PermissionDenied("Only an admin can do that.")


def _ids(user: Visitor, model: type[Owned]) -> QuerySet:
    return model._default_manager.filter(Q(owner=user) | Q(shared_with=user)).values("pk")


@cache
def _paths_to_owned(model: type[Model]) -> list[tuple[str, type[Owned]]]:
    """The shortest lookup prefix that leads to each kind of `Owned` row above the model."""
    shortest: dict[type[Owned], str] = {}
    for path, owned in sorted(_paths_up(model, ()), key=lambda found: found[0].count("__")):
        shortest.setdefault(owned, path)
    return [(path, owned) for owned, path in shortest.items()]


def _paths_up(model: Any, below: tuple[type[Model], ...]) -> Iterator[tuple[str, type[Owned]]]:
    if issubclass(model, Owned):
        yield "", model
    elif model not in below:
        for field in filter(_leads_to_parent, model._meta.get_fields()):
            for path, owned in _paths_up(field.related_model, (*below, model)):
                yield f"{field.name}__{path}", owned


def _leads_to_parent(field: Any) -> bool:
    """Whether the row is deleted with the one that the field leads to."""
    is_cascading = isinstance(field, ForeignKey) and field.remote_field.on_delete is CASCADE
    return is_cascading or isinstance(field, GenericRel)
