// hold FILE MILLISECONDS: keeps a file open so that it can't be replaced, as many Windows programs do. It prints once it has.

#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

int main(int argc, char **argv) {
    if (argc != 3 ||
        CreateFileA(argv[1], GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL) == INVALID_HANDLE_VALUE) {
        return 1;
    }
    puts("held");
    fflush(stdout);
    Sleep((DWORD)atoi(argv[2]));
    return 0;
}
