"""The main window, its menus and its first page."""
