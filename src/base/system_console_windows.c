/* The command's arguments, its console and Ctrl-C, on Windows. */
#include "base/system_windows.h"

/* Takes the word at *line, in place, by the rules of today's C runtimes. The one that MinGW links
 * is older, and reads "" differently. */
static char *take_word(char **line)
{
    char *from = *line, *word = from, *to = from;
    for (bool quoted = false; *from && (quoted || !strchr(" \t", *from));) {
        const size_t slashes = strspn(from, "\\");
        const bool before_quote = from[slashes] == '"';
        for (size_t i = 0; i < (before_quote ? slashes / 2 : slashes); i++)
            *to++ = '\\';
        from += slashes;
        if (before_quote && slashes % 2 == 0 && !(quoted && from[1] == '"')) {
            quoted = !quoted;
            from++;
        } else if (before_quote || !slashes) {
            from += before_quote && slashes % 2 == 0;
            *to++ = *from++;
        }
    }
    *line = from + strspn(from, " \t");
    *to = '\0';
    return word;
}

/* They last as long as the process. */
static bool take_arguments(int *argc, char ***argv)
{
    const int size = WideCharToMultiByte(CP_UTF8, 0, GetCommandLineW(), -1, NULL, 0, NULL, NULL);
    const size_t most_words = (size_t)size / 2 + 2;
    char **words = calloc(1, most_words * sizeof *words + (size_t)size);
    if (!words)
        return false;
    char *line = (char *)(words + most_words);
    WideCharToMultiByte(CP_UTF8, 0, GetCommandLineW(), -1, line, size, NULL, NULL);
    for (*argc = 0; *line;)
        words[(*argc)++] = take_word(&line);
    *argv = words;
    return true;
}

/* The console outlives this process, so what was changed in it is put back. */
static struct {
    HANDLE handle;
    DWORD mode;
    UINT code_page;
} console;

static void restore_console(void)
{
    if (!console.handle)
        return;
    SetConsoleMode(console.handle, console.mode);
    SetConsoleOutputCP(console.code_page);
}

bool system_start_program(int *argc, char ***argv)
{
    for (int fd = STANDARD_OUTPUT; fd <= STANDARD_ERROR && !console.handle; fd++) {
        if (!GetConsoleMode(handle_of(fd), &console.mode))
            continue;
        console.handle = handle_of(fd);
        console.code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
        SetConsoleMode(console.handle,
                       console.mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
        atexit(restore_console);
    }
    return take_arguments(argc, argv);
}

/* Not isatty(), which takes NUL for a terminal. */
terminal_traits system_terminal(int fd)
{
    DWORD mode;
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleMode(handle_of(fd), &mode))
        return (terminal_traits){0};
    return (terminal_traits){true, mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING,
                             GetConsoleScreenBufferInfo(handle_of(fd), &screen)
                                 ? (unsigned)(screen.srWindow.Right - screen.srWindow.Left + 1)
                                 : 0};
}

static void (*_Atomic before_the_end)(sudden_end why);

/* Leaving the event unhandled ends the process with the status that shells know as Ctrl-C. */
static BOOL WINAPI on_console_event(DWORD event)
{
    (void)event;
    before_the_end(ENDED_BY_INTERRUPT);
    restore_console();
    return FALSE;
}

void system_catch_sudden_ends(void (*last_words)(sudden_end why))
{
    if (!before_the_end) {
        before_the_end = last_words;
        SetConsoleCtrlHandler(on_console_event, TRUE);
    }
}

shell_kind system_shell(void)
{
    return SHELL_WINDOWS;
}
