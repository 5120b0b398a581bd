/* Runs the bundled Python in this process, so that Windows shows evalgui's own name and icon. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include "build.h"

#define LONGEST_PATH 32768
#define UNEXPECTED_ERROR 3

static HMODULE load_python(void) {
    static wchar_t relative[LONGEST_PATH + MAX_PATH], path[LONGEST_PATH + MAX_PATH];
    if (!GetModuleFileNameW(NULL, relative, LONGEST_PATH)) return NULL;
    wcscpy(wcsrchr(relative, L'\\') + 1, RUNTIME);
    if (!GetFullPathNameW(relative, LONGEST_PATH, path, NULL)) return NULL;
    /* Qt's plugins are found by the first search order and Python's modules by the second.
       Neither then includes the current folder. */
    SetDllDirectoryW(path);
    AddDllDirectory(path);
    wcscat(path, L"\\" PYTHON_DLL);
    return LoadLibraryExW(path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
}

int wmain(int count, wchar_t **given) {
    HMODULE python = load_python();
    int (*run)(int, wchar_t **) = python ? (void *)GetProcAddress(python, "Py_Main") : NULL;
    wchar_t *first[] = {given[0], L"-I", L"-B", L"-m", L"evalgui_launch"};
    wchar_t **all = malloc(sizeof first + count * sizeof *given);
    if (!run || !all) {
        const char *problem = "evalgui cannot load its own files. Please install it again.";
        if (GetStdHandle(STD_ERROR_HANDLE)) fprintf(stderr, "%s\n", problem);
        else MessageBoxA(NULL, problem, "evalgui", MB_ICONERROR);
        return UNEXPECTED_ERROR;
    }
    memcpy(all, first, sizeof first);
    memcpy(all + ARRAYSIZE(first), given + 1, count * sizeof *given);
    return run(ARRAYSIZE(first) + count - 1, all);
}
