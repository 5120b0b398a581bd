"""`add FOLDER` or `remove FOLDER` on the user's PATH. NSIS would cut a PATH off at 1,024 characters."""

import sys


def edited(path: str, action: str, folder: str) -> str:
    entries = path.split(";") if path else []
    others = [entry for entry in entries if entry.rstrip("\\").casefold() != folder.casefold()]
    return ";".join([*others, folder] if action == "add" else others)


def main(action: str, folder: str) -> None:
    import winreg

    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            before, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            before, kind = "", winreg.REG_EXPAND_SZ
        if after := edited(before, action, folder):
            winreg.SetValueEx(key, "Path", 0, kind, after)
        elif before:
            winreg.DeleteValue(key, "Path")


if __name__ == "__main__":
    main(*sys.argv[1:])
