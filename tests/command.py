"""Run the real command, in a process of its own."""

import os
import subprocess
import sys


def start(*arguments, before="", env=None):
    """`before` is Python that runs first, to put the process in some plight."""
    program = f"{before}\nfrom dayprint.cli import main\nmain()"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.Popen(command, encoding="utf-8", env=os.environ | (env or {}), **pipes)


def dayprint(*arguments, answer="", status=0, **plight):
    """Gives all that was printed, having checked the exit status and that no traceback shows."""
    process = start(*arguments, **plight)
    printed = "".join(process.communicate(answer, timeout=600))
    assert process.returncode == status, printed
    assert "Traceback" not in printed
    return printed


def files_of(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def csv_tables(study_folder):
    return {
        name: text
        for name, text in files_of(study_folder / "tables").items()
        if name.endswith(".csv")
    }
