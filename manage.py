#!/usr/bin/env python
"""Django's own commands, for developers. Users run `progtutor`."""

import os
import sys

from django.core.management import execute_from_command_line

from tutor import data_folder

if __name__ == "__main__":
    data_folder.keep_private()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tutor.settings")
    execute_from_command_line(sys.argv)
