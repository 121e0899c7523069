"""Has LibreOffice work out workbooks' formulas."""

import io
import subprocess

import openpyxl


def recalculated(soffice, folder, books):
    """`books` maps a name to a file's bytes and the cells to change in it, by sheet. One start does them all.

    openpyxl drops the values that a file stores beside its formulas, so none of those can be taken on trust.
    """
    for name, (data, changes) in books.items():
        book = openpyxl.load_workbook(io.BytesIO(data))
        for (sheet, address), value in changes.items():
            book[sheet][address] = value
        book.save(folder / f"{name}.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [soffice, profile, "--headless", "--convert-to", "xlsx", "--outdir", "out"]
    subprocess.run(
        [*command, *(f"{name}.xlsx" for name in books)], cwd=folder, check=True, capture_output=True
    )
    return {name: openpyxl.load_workbook(folder / "out" / f"{name}.xlsx", data_only=True) for name in books}
