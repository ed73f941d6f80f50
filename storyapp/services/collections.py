import shutil

from compute.errors import UserError
from storyapp.models import Collection

LONGEST_NAME = Collection._meta.get_field("name").max_length or 0


def collection_named(name: str, *, create: bool) -> Collection:
    name = _checked_name(name)
    if create:
        return Collection.objects.get_or_create(name=name)[0]
    if collection := Collection.objects.filter(name=name).first():
        return collection
    known = ", ".join(f'"{other}"' for other in Collection.objects.all())
    hint = f"The collections are {known}." if known else "Ingest some footage to make one."
    raise UserError(f'There is no collection named "{name}". {hint}')


def save_collection(collection: Collection, name: str) -> Collection:
    """Create or rename."""
    name = _checked_name(name)
    if Collection.objects.filter(name=name).exclude(pk=collection.pk).exists():
        raise UserError(f'There is already a collection named "{name}".')
    collection.name = name
    collection.save()
    return collection


def delete_collection(collection: Collection) -> None:
    """Uploaded copies and derived files go too. Originals outside the data folder are never touched."""
    folders = [collection.cache_folder, collection.upload_folder]
    collection.delete()
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def _checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not name:
        raise UserError("A collection needs a name.")
    if len(name) > LONGEST_NAME:
        raise UserError(f"A collection's name can have at most {LONGEST_NAME} characters.")
    return name
