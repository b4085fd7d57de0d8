"""Saves one workbook of awkward, invented results with LibreOffice, in each format.

Run it in this folder with a Python that has LibreOffice's uno module
(Debian: libreoffice-calc and python3-uno).
"""

import pathlib
import subprocess
import tempfile
import time
from typing import Any

import uno
from com.sun.star.beans import NamedValue, PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.lang import Locale

ENGLISH, GERMAN = Locale("en", "US", ""), Locale("de", "DE", "")
PASSWORD = "pässword 1"

# A label, a value and a format code for each row. What each must read as is in
# libreoffice_test.go.
ROWS: list[tuple[str, float | str, str]] = [
    ("padded", 123, "000000"),
    ("long", 30105150123456, "General"),
    ("scientific", 123456789012, "0.00E+00"),
    ("too long", 440981123456789012, "0"),
    ("half", 72.675, "0.00"),
    ("noise", "=0.1+0.2", "General"),
    ("optional", 5.5, "0.0#"),
    ("grouped", -1234567.5, "#,##0.00;(#,##0.00)"),
    ("negative", -5, "0;[RED]-0"),
    ("percent", 0.856, "0.0%"),
    ("laid out", 120034, '"KL"000"-"0000'),
    ("absent", -1, '[=-1]"AB";0'),
    ("fraction", 72.5, "# ?/?"),
    ("date", 38718, "DD/MM/YY"),
    ("moment", 38718.75, "DD/MM/YYYY HH:MM"),
    ("duration", 1.5, "[HH]:MM:SS"),
    ("text number", "007", "@"),
    ("scripts", "അഞ്ജലി محمد 😀", "General"),
    ("markup", '<b>A & "B"</b> _x0041_', "General"),
    ("spaces", "two  spaces\nand a line", "General"),
    ("text formula", '="Pass"&"ed"', "General"),
    ("empty formula", '=IF(1>2;"x";"")', "General"),
    ("boolean", "=1>2", "BOOLEAN"),
    ("error", "=1/0", "General"),
]

FILTERS = {
    "xlsx": "Calc MS Excel 2007 XML",
    "xls": "MS Excel 97",
    "ods": "calc8",
    "html": "HTML (StarCalc)",
    "xml": "MS Excel 2003 XML",
}


def fill(document: Any, locale: Locale) -> None:
    formats, sheets = document.NumberFormats, document.Sheets
    sheet = sheets.getByIndex(0)
    sheet.Name = "Résultats & co"
    for row, (label, value, code) in enumerate(ROWS):
        sheet.getCellByPosition(0, row).String = label
        cell = sheet.getCellByPosition(1, row)
        if not isinstance(value, str):
            cell.Value = float(value)
        elif value.startswith("="):
            cell.Formula = value
        else:
            cell.String = value
        if code != "General":
            cell.NumberFormat = formats.addNewConverted(code, ENGLISH, locale)
    for address, text in {"C1": "merged", "E1": "secret", "A27": "same", "B27": "same", "A28": "same", "B28": "same"}.items():
        sheet.getCellRangeByName(address).String = text
    sheet.getCellRangeByName("C1:D2").merge(True)
    sheet.Columns.getByIndex(4).IsVisible = False
    sheet.Rows.getByIndex(2).IsVisible = False
    sheet.Annotations.insertNew(sheet.getCellRangeByName("A2").CellAddress, "a comment")

    sheets.insertNewByName("Hidden", 1)
    hidden = sheets.getByIndex(1)
    hidden.getCellRangeByName("A1").String = "é" * 9000 + "അ" * 5000  # more than one record of an xls
    hidden.IsVisible = False


def properties(**values: Any) -> tuple[PropertyValue, ...]:
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def connect(pipe: str) -> Any:
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    for _ in range(120):
        try:
            context = resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
            return context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
        except NoConnectException:
            time.sleep(0.5)
    raise SystemExit("LibreOffice did not start")


def save_all(desktop: Any, name: str, locale: Locale) -> None:
    document = desktop.loadComponentFromURL("private:factory/scalc", "_blank", 0, properties(Hidden=True))
    document.CharLocale = locale
    fill(document, locale)
    for extension, export in FILTERS.items():
        if name == "english" or extension in ("xlsx", "xls", "ods"):
            document.storeToURL(pathlib.Path(f"{name}.{extension}").resolve().as_uri(), properties(FilterName=export))
        if name == "english" and extension in ("xlsx", "xls", "ods"):
            locked = pathlib.Path(f"locked.{extension}").resolve().as_uri()
            lock: dict[str, Any] = {"Password": PASSWORD}
            if extension == "xlsx":
                keys = (NamedValue("CryptoType", "Standard"), NamedValue("OOXPassword", PASSWORD))
                lock = {"EncryptionData": uno.Any("[]com.sun.star.beans.NamedValue", keys)}
            document.storeToURL(locked, properties(FilterName=export, **lock))
    document.close(True)


def run(name: str, locale: Locale) -> None:
    with tempfile.TemporaryDirectory() as folder:
        profile = pathlib.Path(folder)
        (profile / "user").mkdir()
        (profile / "user" / "registrymodifications.xcu").write_text(
            '<oor:items xmlns:oor="http://openoffice.org/2001/registry">'
            '<item oor:path="/org.openoffice.Setup/L10N"><prop oor:name="ooSetupSystemLocale">'
            f"<value>{locale.Language}-{locale.Country}</value></prop></item>"
            '<item oor:path="/org.openoffice.Office.Common/Save/Document"><prop oor:name="GenerateThumbnail">'
            "<value>false</value></prop></item></oor:items>"
        )
        command = ["soffice", "--headless", f"-env:UserInstallation={profile.as_uri()}", f"--accept=pipe,name={profile.name};urp;"]
        with subprocess.Popen(command):
            desktop = connect(profile.name)
            try:
                save_all(desktop, name, locale)
            finally:
                desktop.terminate()


if __name__ == "__main__":
    run("english", ENGLISH)
    run("german", GERMAN)
