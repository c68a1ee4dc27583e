/* usage: hold_file FILE
 * Keeps a file open as most Windows programs do, so that it can be read but not replaced. Prints a line
 * when it has the file, and lets go when its input ends. */
#include <stdio.h>

int main(int count, char **words)
{
    FILE *file = count == 2 ? fopen(words[1], "rb") : NULL;
    if (!file)
        return 1;
    puts("held");
    fflush(stdout);
    while (getchar() != EOF) {
    }
    return fclose(file);
}
