import pytest

from storyapp.models import Collection


@pytest.fixture
def collection(db):
    return Collection.objects.create(name="Trip")


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "footage"
    path.mkdir()
    return path
