#include "system.h"

#include "io/os/windows_paths.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

enum { LONGEST_COMMAND = 32767, CLEAN_UP_MS = 4500 };

/* The C library's own splitter of the command line, which no header declares. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __wgetmainargs(int *count, wchar_t ***words, wchar_t ***environment, int expands, int *new_mode);

static atomic_bool interrupted;
static UINT first_code_page;

static void restore_console(void)
{
    SetConsoleOutputCP(first_code_page);
}

/* Windows' shells leave *.hgt for the program to expand. */
static char **find_arguments(int *count)
{
    wchar_t **wide, **environment;
    int new_mode = 0;
    __wgetmainargs(count, &wide, &environment, true, &new_mode);
    char **words = calloc((size_t)*count + 1, sizeof *words);
    for (int i = 0; i < *count; i++) {
        int bytes = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);
        if (!words || !(words[i] = malloc((size_t)bytes))) {
            fputs("farfell: out of memory\n", stderr);
            exit(1);
        }
        WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, words[i], bytes, NULL, NULL);
    }
    return words;
}

void cli_start_process(int *count, char ***words)
{
    *words = find_arguments(count);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    first_code_page = GetConsoleOutputCP();
    if (first_code_page && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
}

bool cli_has_terminal(void)
{
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

double cli_now(void)
{
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

/* On a thread of its own. When the console is closing, the process ends as soon as this returns. */
static BOOL WINAPI remember_event(DWORD event)
{
    bool is_first = !atomic_exchange(&interrupted, true);
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(CLEAN_UP_MS);
    return is_first;
}

void cli_catch_interrupts(void)
{
    static bool is_catching;
    is_catching = is_catching || SetConsoleCtrlHandler(remember_event, TRUE);
}

bool cli_was_interrupted(void)
{
    return atomic_load(&interrupted);
}

void cli_end_by_interrupt(void)
{
    exit((int)STATUS_CONTROL_C_EXIT);
}

/* Within quotes, backslashes stand for themselves unless a quote comes after them. */
static char *put_quoted(char *at, const char *word)
{
    *at++ = '"';
    for (size_t slashes = 0;; word++) {
        size_t escapes = *word == '"' ? slashes + 1 : *word == '\0' ? slashes : 0;
        at = (char *)memset(at, '\\', escapes) + escapes;
        if (!*word)
            break;
        slashes = *word == '\\' ? slashes + 1 : 0;
        *at++ = *word;
    }
    *at++ = '"';
    return at;
}

static bool join_words(char **words, wchar_t command[LONGEST_COMMAND])
{
    size_t room = 1;
    for (char **word = words; *word; word++)
        room += 2 * strlen(*word) + 3;
    char *text = calloc(room, 1), *at = text;
    for (char **word = words; text && *word; word++) {
        at = put_quoted(at, *word);
        *at++ = ' ';
    }
    bool fits =
        text && (MultiByteToWideChar(CP_UTF8, 0, text, -1, command, LONGEST_COMMAND) || ffl_os_fail());
    free(text);
    return fits;
}

static BOOL WINAPI leave_to_other(DWORD event)
{
    (void)event;
    return TRUE;
}

/* A process cannot turn into another here, so this one waits. */
void cli_become(char **words)
{
    static wchar_t command[LONGEST_COMMAND];
    char path[OS_MAX_PATH + 8];
    os_wide_path program;
    snprintf(path, sizeof path, "%s.exe", words[0]);
    if (!ffl_os_widen(path, &program) || !join_words(words, command))
        return;
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION other;
    if (!CreateProcessW(program.text, command, NULL, NULL, TRUE, 0, NULL, NULL, &start, &other)) {
        ffl_os_fail();
        return;
    }
    DWORD status = 1;
    SetConsoleCtrlHandler(leave_to_other, TRUE);
    WaitForSingleObject(other.hProcess, INFINITE);
    GetExitCodeProcess(other.hProcess, &status);
    exit((int)status);
}
