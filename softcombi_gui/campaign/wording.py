from softcombi_gui.wording import counted, listed

__all__ = ["counted", "listed"]
