"""Workers that share only PostgreSQL, Redis and a folder. These tests run where both servers are named."""

import pytest

from compute.testing.media import write_video
from storyapp.models import Clip, Collection, Job, SignalValue
from tests.serving.data_folder import RELEASES, assert_whole
from tests.serving.tasks import hold, hold_in_parts, ingest_folder, process_id, put, starts, state, until

pytestmark = pytest.mark.slow


def test_work_spreads_over_two_machines_and_outlives_one(start_worker, home):
    doomed = start_worker("slow")
    folders = [home / "one", home / "two"]
    job = put(hold_in_parts, folders=list(map(str, folders)))
    until(lambda: starts(folders[1]) or starts(folders[0]))
    start_worker("slow")
    until(lambda: all(map(starts, folders)))
    assert starts(folders[0]) != starts(folders[1])

    doomed.kill()
    until(lambda: state(job) and job.interruptions)
    for folder in folders:
        (folder / "go").touch()

    until(lambda: state(job) == "done")
    for folder in folders:
        assert sorted(path.name for path in folder.iterdir()) == ["film", "go", "starts"]
    assert Job.objects.count() == 1


def test_a_busy_machine_keeps_no_job_from_an_idle_one(start_worker, home):
    start_worker("slow")
    put(hold, folder=str(home / "long"))
    until(lambda: starts(home / "long"))
    waiting = [put(process_id) for _ in range(3)]

    start_worker("slow")

    until(lambda: all(state(job) == "done" for job in waiting))


def test_two_machines_cut_one_collection_and_a_kill_loses_and_repeats_nothing(start_worker, tmp_path):
    for seed in range(48):
        write_video(tmp_path / "footage" / f"{seed}.mp4", seed=seed)
    machines = [start_worker("footage") for _ in range(2)]
    collection = Collection.objects.create(name="Shared")
    job = put(
        ingest_folder, "footage", collection, collection_id=collection.pk, folder=str(tmp_path / "footage")
    )

    until(lambda: len(set(job.subtasks.exclude(worker="").values_list("worker"))) == 2)
    machines[0].kill()

    until(lambda: state(job) in ("done", "failed"), seconds=600)
    assert (job.error, Clip.objects.count(), SignalValue.objects.filter(name="picture").count()) == (
        "",
        48,
        48,
    )


def test_a_worker_without_the_shared_folder_is_refused(start_worker, admin_user, storyreel):
    for _ in range(2):
        assert "is not the web machine's data folder" in storyreel("worker").stderr


def test_data_moves_to_postgresql_and_back(home, serve, storyreel, empty_postgres, monkeypatch):
    backup = home.with_name("all.tar")
    monkeypatch.setenv("DATABASE_URL", empty_postgres)
    assert storyreel("restore", RELEASES[0]).returncode == 0
    assert_whole(home, serve("--no-workers"), storyreel)
    assert storyreel("backup", backup).returncode == 0
    # New rows must not be given ids that the restored ones have.
    assert storyreel("account", "add", "newcomer").returncode == 0

    monkeypatch.delenv("DATABASE_URL")
    monkeypatch.setenv("STORYREEL_HOME", str(home.with_name("back")))
    assert storyreel("restore", backup).returncode == 0

    assert_whole(home.with_name("back"), serve("--no-workers"), storyreel)
