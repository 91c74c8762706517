"""The user's regional settings, by which a spreadsheet opens and saves a .csv and reads the clipboard."""

import ctypes
import locale
import os
import sys
from functools import cache
from typing import NamedTuple

from softcombi_gui.errors import SoftCombiError


class Punctuation(NamedTuple):
    """What stands between the cells of a .csv, and before the decimals of a number."""

    separator: str
    decimal_mark: str

    @classmethod
    def of(cls, separator: str, decimal_mark: str) -> "Punctuation":
        """The nearest that can be read back. As in Excel, a semicolon separates where the comma is taken."""
        decimal_mark = "," if decimal_mark == "," else "."
        is_usable = separator in (",", ";", "|", "\t") and separator != decimal_mark
        return cls(separator if is_usable else ";", decimal_mark)

    def numbers(self, text: str) -> str:
        """With this decimal mark, a text in which every point is a decimal point, such as "12.5 ± 0.3"."""
        return text.replace(".", self.decimal_mark)


PLAIN = Punctuation(",", ".")


def punctuation() -> Punctuation:
    """The system's, unless the environment has SOFTCOMBI_CSV=plain."""
    wanted = os.environ.get("SOFTCOMBI_CSV", "").strip().lower()
    if wanted not in ("", "plain"):
        raise SoftCombiError(f"SOFTCOMBI_CSV is '{wanted}'.", "Set it to 'plain', or remove it.")
    return PLAIN if wanted else _system_punctuation()


def code_page() -> str:
    """The encoding of Excel's plain "CSV": on Windows the ANSI code page, even in Python's UTF-8 mode."""
    return locale.getencoding()


if sys.platform == "win32":
    _LOCALE_SLIST = 0x0C
    _LOCALE_SDECIMAL = 0x0E

    def _system_punctuation() -> Punctuation:
        return Punctuation.of(_user_setting(_LOCALE_SLIST), _user_setting(_LOCALE_SDECIMAL))

    def _user_setting(kind: int) -> str:
        """As the Region control panel has it, with the user's own changes."""
        text = ctypes.create_unicode_buffer(16)
        ctypes.windll.kernel32.GetLocaleInfoEx(None, kind, text, len(text))
        return text.value

else:

    @cache  # the locale belongs to the whole process, so it is switched only once
    def _system_punctuation() -> Punctuation:
        before = locale.setlocale(locale.LC_NUMERIC)
        try:
            locale.setlocale(locale.LC_NUMERIC, "")
            return Punctuation.of(",", locale.localeconv()["decimal_point"])
        except locale.Error:  # the environment names a locale that is not installed
            return PLAIN
        finally:
            locale.setlocale(locale.LC_NUMERIC, before)
