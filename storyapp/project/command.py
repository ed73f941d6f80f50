"""The `storyreel` command."""

import atexit
import gc
import io
import os
import sys

from compute.errors import UserError

# Django's own listing would mix these with its own fifty, and has to load the whole project first.
USAGE = """\
usage: storyreel COMMAND [options]

  serve     run the web app and its workers
  demo      build a sample album, its stories and a simulated study
  ingest    add files or folders to a collection
  clips     list or search a collection's clips
  cameras   list a collection's cameras, or shift one's clock
  events    list a collection's days out, trips and projects
  ideate    propose stories and render them
  export    save a story's film, captions and files for other editors
  compose   put files in the order that flows and builds
  train     train the network that composes
  evaluate  score the composition methods
  judge     have a model rate stories, or compare methods
  study     create, launch or export a study
  analyze   analyse a table of ratings or votes
  account   add and manage researchers and admins
  token     make or revoke API tokens
  worker    run jobs on a further machine
  backup    write the whole data folder to one file
  restore   unpack a backup into a new data folder

`storyreel COMMAND --help` explains each one. `storyreel help` lists Django's commands too."""


def let_threads_sleep() -> None:
    """Threads of torch and NumPy that spin while they wait slow other work on their cores.

    It must run before those are imported, and holds for workers too.
    """
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")


def main() -> None:
    # An ASCII locale cannot print names, dashes or quotation marks.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(USAGE)
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "storyapp.project.settings"
    let_threads_sleep()
    # Collecting the libraries' objects on the way out takes a second once a model is loaded.
    atexit.register(gc.freeze)
    from django.core.management import execute_from_command_line

    try:
        execute_from_command_line(["storyreel", *sys.argv[1:]])
    except UserError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
