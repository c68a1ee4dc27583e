/* usage: make_manual MAN_PAGE BASH_FILE ZSH_FILE FISH_FILE. A step of the build. */
#include "manual.h"

int main(int argc, char **argv)
{
    static void (*const writers[])(FILE *) = {write_man_page, write_bash_completion,
                                              write_zsh_completion, write_fish_completion};
    for (int i = 1; i < argc && i <= (int)(sizeof writers / sizeof *writers); i++) {
        FILE *out = fopen(argv[i], "w");
        if (out)
            writers[i - 1](out);
        if (!out || fclose(out) != 0) {
            perror(argv[i]);
            return 1;
        }
    }
    return 0;
}
