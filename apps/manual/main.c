/* usage: make_manual FARFELL MAN_PAGE BASH_FILE ZSH_FILE FISH_FILE. A step of the build. */
#include "help.h"

int main(int argc, char **argv)
{
    static void (*const writers[])(FILE *, const help *) = {
        write_man_page, write_bash_completion, write_zsh_completion, write_fish_completion};
    static help all;
    if (argc != 2 + sizeof writers / sizeof *writers || !help_read(argv[1], &all)) {
        fputs("make_manual: cannot read farfell's help\n", stderr);
        return 1;
    }
    for (int i = 2; i < argc; i++) {
        FILE *out = fopen(argv[i], "w");
        if (out)
            writers[i - 2](out, &all);
        if (!out || fclose(out) != 0) {
            perror(argv[i]);
            return 1;
        }
    }
    return 0;
}
