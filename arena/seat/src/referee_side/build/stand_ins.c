/* Loaded into the compilers of a confined Rust build. It does by copying what the sandbox cannot
   allow: it has no way to grant `chmod` for one folder alone, and the first version of Landlock
   refuses every `rename` from one folder to another. */

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* Replaces `to`, in one step, by a copy of the file `from` that has this mode. */
static int copy(const char *from, const struct stat *file, const char *to, mode_t mode) {
    char unfinished[PATH_MAX];
    if (snprintf(unfinished, PATH_MAX, "%s.%d.copy", to, (int)getpid()) >= PATH_MAX) return -1;
    int input = open(from, O_RDONLY | O_CLOEXEC);
    int output = open(unfinished, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    off_t copied = 0;
    while (input >= 0 && output >= 0 && copied < file->st_size &&
           sendfile(output, input, &copied, file->st_size - copied) > 0) {
    }
    int is_whole = input >= 0 && output >= 0 && copied == file->st_size;
    close(input);
    close(output);
    if (is_whole && renameat(AT_FDCWD, unfinished, AT_FDCWD, to) == 0) return 0;
    unlink(unfinished);
    return -1;
}

/* rustc writes each output in a folder of its own, and then moves it. */
int rename(const char *from, const char *to) {
    struct stat file;
    if (renameat(AT_FDCWD, from, AT_FDCWD, to) == 0) return 0;
    if (errno != EXDEV) return -1;
    if (lstat(from, &file) == 0 && S_ISREG(file.st_mode) &&
        copy(from, &file, to, file.st_mode & 0777) == 0)
        return unlink(from);
    errno = EXDEV;
    return -1;
}

/* GNU ld writes a build script, and only then makes it executable. */
int chmod(const char *path, mode_t mode) {
    struct stat file;
    if (lstat(path, &file) != 0) return -1;
    int becomes_program = S_ISREG(file.st_mode) && (mode & ~file.st_mode & S_IXUSR);
    return becomes_program ? copy(path, &file, path, mode & 0777) : 0;
}
