from pathlib import Path

DATA_FOLDER = Path(__file__).with_name("data-folder.zip")
BACKUP = Path(__file__).with_name("school.progtutor-backup.zip")
ARCHIVE = Path(__file__).with_name("notebook.progtutor.zip")


def holds(now, then):
    """Whether a stored value is still there. A record may have gained fields."""
    if isinstance(then, dict):
        return isinstance(now, dict) and all(name in now and holds(now[name], then[name]) for name in then)
    if isinstance(then, list):
        return isinstance(now, list) and len(now) == len(then) and all(map(holds, now, then))
    return now == then
