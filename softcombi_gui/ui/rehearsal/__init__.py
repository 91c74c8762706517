"""The dialog that rehearses whole campaigns."""
