"""The main window: its menus and pages, and opening and saving work."""
