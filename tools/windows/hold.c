// hold FILE [brief]: keeps a file open, as a game or a virus scanner might. It prints a line once it has it.
// With `brief`, it lets go a moment after a draft has been written to replace the file.

#include <stdio.h>
#include <windows.h>

int main(int count, char **arguments) {
    if (count < 2) return 2;
    HANDLE file = CreateFileA(arguments[1], GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) return 1;
    puts("held");
    fflush(stdout);
    WIN32_FIND_DATAA draft;
    while (count == 2 || FindFirstFileA(".ledger-draft-*", &draft) == INVALID_HANDLE_VALUE) Sleep(10);
    Sleep(300);
    return 0;
}
