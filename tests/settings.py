"""The site's own settings, on a data folder that goes when the tests end."""

import atexit
import os
import shutil
import tempfile

os.environ["PROGTUTOR_DATA"] = tempfile.mkdtemp(prefix="progtutor-tests-")
atexit.register(shutil.rmtree, os.environ["PROGTUTOR_DATA"], ignore_errors=True)
for variable in (
    *("OPENAI_API_KEY", "OPENAI_BASE_URL", "PROGTUTOR_MODEL", "DATABASE_URL", "REDIS_URL"),
    *("PROGTUTOR_URL", "PROGTUTOR_SECRET_KEY", "PROGTUTOR_PROXIES", "PROGTUTOR_LEASE_SECONDS"),
):
    os.environ.pop(variable, None)

from tutor.settings import *  # noqa: E402, F403
from tutor.settings import DATA_DIR, DATABASES  # noqa: E402

# A file, as in use: worker threads cannot share a database in memory.
DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
