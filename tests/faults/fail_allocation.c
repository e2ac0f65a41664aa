/* A library to preload, which makes allocations fail. The environment says which:
 *
 *   FAIL_ALLOCATION=N   the N-th, counted from 1.
 *   FAIL_SITES=FILE     the first at each site that the file does not list yet. There the process
 *                       forks: the copy meets the failure, and the original waits and goes on.
 *                       It takes a run with one thread, whose inputs and outputs are files.
 *
 * A failure is announced on standard error as "@site N PHASE FRAME...". Under FAIL_SITES, outputs
 * belong in the folder "new", and "old" has links to what that held at first. The end of a copy is
 * then announced as "@end STATUS STATE", and that of the original as "@clean STATUS STATE". STATE
 * is "old" if the folder is as it was, and otherwise a hash of it. */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

/* A site is a call stack, as far as this many frames of the program itself. */
enum { OWN_FRAMES = 12, MOST_FRAMES = 32, MOST_SITES = 1 << 16 };
enum { MOST_DESCRIPTORS = 32, PATIENCE_SECONDS = 30, BROKEN = 98, SIGNALLED = 128 };

typedef struct {
    const char *object[MOST_FRAMES]; /* empty for the program */
    uintptr_t offset[MOST_FRAMES];
    size_t count, own;
} call_stack;

static atomic_size_t allocations;
static bool started;          /* the other libraries have set themselves up */
static bool passive;          /* this is a copy, or the library itself is allocating */
static uint64_t *known_sites; /* a hash table in the file of FAIL_SITES */
static uint64_t old_state;

_Noreturn static void give_up(const char *what)
{
    perror(what);
    _exit(BROKEN);
}

static void require(bool done, const char *what)
{
    if (!done)
        give_up(what);
}

/* FNV-1a. */
static const uint64_t empty_hash = UINT64_C(0xcbf29ce484222325);
static uint64_t hash_more(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

/* An address of code, and the loaded object that holds it. */
typedef struct {
    uintptr_t address, base;
    const char *path;
    bool is_this_library;
} code_place;

static int find_object(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    code_place *place = data;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const uintptr_t start = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;
        const size_t length = object->dlpi_phdr[i].p_memsz;
        if (object->dlpi_phdr[i].p_type == PT_LOAD && place->address - start < length) {
            *place = (code_place){place->address, object->dlpi_addr, object->dlpi_name,
                                  (uintptr_t)find_object - start < length};
            return 1;
        }
    }
    return 0;
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *data)
{
    call_stack *stack = data;
    code_place call = {.address = _Unwind_GetIP(frame) - 1};
    if (dl_iterate_phdr(find_object, &call) == 0)
        return _URC_END_OF_STACK;
    if (call.is_this_library)
        return _URC_NO_REASON;
    stack->object[stack->count] = basename(call.path);
    stack->offset[stack->count++] = call.address - call.base;
    stack->own += call.path[0] == '\0';
    return stack->own < OWN_FRAMES && stack->count < MOST_FRAMES ? _URC_NO_REASON
                                                                 : _URC_END_OF_STACK;
}

static call_stack current_site(void)
{
    call_stack stack = {0};
    _Unwind_Backtrace(add_frame, &stack);
    return stack;
}

static void announce_site(size_t number, const call_stack *stack)
{
    char line[MOST_FRAMES * (NAME_MAX + 32)];
    char *end = line + sprintf(line, "@site %zu %s", number, started ? "work" : "start-up");
    for (size_t i = 0; i < stack->count; i++)
        end += sprintf(end, " %s+%#" PRIxPTR, stack->object[i], stack->offset[i]);
    *end++ = '\n';
    require(write(STDERR_FILENO, line, (size_t)(end - line)) > 0, "stderr");
}

static bool is_new_site(const call_stack *stack)
{
    const uint64_t hash = hash_more(empty_hash, stack->offset, stack->count * sizeof(uintptr_t));
    size_t slot = hash % MOST_SITES;
    while (known_sites[slot] != 0 && known_sites[slot] != hash)
        slot = (slot + 1) % MOST_SITES;
    const bool fresh = known_sites[slot] == 0;
    known_sites[slot] = hash;
    return fresh;
}

/* Sums what the action gives for each file of a folder. */
static uint64_t for_each_file(const char *path, uint64_t (*action)(int folder, const char *name))
{
    DIR *folder = opendir(path);
    if (folder == NULL)
        give_up(path);
    uint64_t sum = 0;
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            sum += action(dirfd(folder), entry->d_name);
    closedir(folder);
    return sum;
}

static uint64_t hash_file(int folder, const char *name)
{
    const int file = openat(folder, name, O_RDONLY);
    require(file >= 0, name);
    uint64_t hash = hash_more(empty_hash, name, strlen(name));
    char bytes[BUFSIZ];
    for (ssize_t size; (size = read(file, bytes, sizeof bytes)) > 0;)
        hash = hash_more(hash, bytes, (size_t)size);
    close(file);
    return hash;
}

static uint64_t remove_file(int folder, const char *name)
{
    require(unlinkat(folder, name, 0) == 0, name);
    return 0;
}

static uint64_t restore_file(int folder, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "new/%s", name);
    require(linkat(folder, name, AT_FDCWD, path, 0) == 0, path);
    return 0;
}

/* Tells whether the outputs have changed. */
static bool announce_end(const char *word, int status)
{
    const uint64_t state = for_each_file("new", hash_file);
    if (state == old_state)
        dprintf(STDERR_FILENO, "@%s %d old\n", word, status);
    else
        dprintf(STDERR_FILENO, "@%s %d %" PRIx64 "\n", word, status, state);
    return state != old_state;
}

static void announce_clean_end(int status, void *unused)
{
    (void)unused;
    if (!passive) {
        passive = true;
        announce_end("clean", status);
    }
}

/* A fork shares the place in each open file. The copy gets its own, and its own file to write. */
static void unshare_file(int descriptor)
{
    struct stat file;
    if (fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode))
        return;
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    const int reader = open(path, O_RDONLY);
    const bool written = (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY;
    const int own = written ? open("new", O_TMPFILE | O_RDWR, 0666) : dup(reader);
    require(!written || sendfile(own, reader, NULL, (size_t)file.st_size) == file.st_size, path);
    require(lseek(own, lseek(descriptor, 0, SEEK_CUR), SEEK_SET) >= 0, path);
    require(dup2(own, descriptor) >= 0, path);
    close(own);
    close(reader);
}

/* True in the copy. Unlike fork, _Fork does not make OpenBLAS give up its buffers. */
static bool split(void)
{
    const pid_t copy = _Fork();
    require(copy >= 0, "fork");
    if (copy == 0) {
        for (int descriptor = STDERR_FILENO + 1; descriptor < MOST_DESCRIPTORS; descriptor++)
            unshare_file(descriptor);
        alarm(PATIENCE_SECONDS);
        return true;
    }
    int outcome = 0;
    require(waitpid(copy, &outcome, 0) == copy, "wait");
    const int status = WIFEXITED(outcome) ? WEXITSTATUS(outcome) : SIGNALLED + WTERMSIG(outcome);
    if (announce_end("end", status)) {
        for_each_file("new", remove_file);
        for_each_file("old", restore_file);
    }
    return false;
}

static void *map(void *place, size_t size, int protection, int flags, int file, off_t offset)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (void *)syscall(SYS_mmap, place, size, protection, flags, file, offset);
}

static void begin_sweep(const char *path)
{
    const size_t size = MOST_SITES * sizeof *known_sites;
    const int file = open(path, O_RDWR | O_CREAT, 0666);
    require(file >= 0 && ftruncate(file, (off_t)size) == 0, path);
    known_sites = map(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    require(known_sites != MAP_FAILED, path);
    close(file);
    old_state = for_each_file("new", hash_file);
}

static bool fails_in_copy(size_t number, const char *path)
{
    passive = true;
    if (known_sites == NULL)
        begin_sweep(path);
    const call_stack stack = current_site();
    const bool fresh = is_new_site(&stack);
    if (fresh)
        announce_site(number, &stack);
    passive = fresh && split();
    return passive;
}

static bool fails_by_number(size_t number, const char *chosen)
{
    if (number != strtoul(chosen, NULL, 10))
        return false;
    const call_stack stack = current_site();
    announce_site(number, &stack);
    return true;
}

static bool fails(void)
{
    if (passive)
        return false;
    const int earlier = errno;
    const size_t number = ++allocations;
    const char *sites = secure_getenv("FAIL_SITES"), *chosen = secure_getenv("FAIL_ALLOCATION");
    const bool failing = sites != NULL ? fails_in_copy(number, sites)
                                       : chosen != NULL && fails_by_number(number, chosen);
    errno = failing ? ENOMEM : earlier;
    return failing;
}

/* A preloaded library is set up last. The programs that a tool starts are left alone. */
__attribute__((constructor)) static void start(void)
{
    unsetenv("LD_PRELOAD");
    if (secure_getenv("FAIL_SITES") != NULL)
        on_exit(announce_clean_end, NULL);
    started = true;
}

/* The C library's own allocator, under its other names. */
void *real_malloc(size_t size) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *block, size_t size) __asm__("__libc_realloc");
void *real_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void *malloc(size_t size)
{
    return fails() ? NULL : real_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return fails() ? NULL : real_calloc(count, size);
}

void *realloc(void *block, size_t size)
{
    return fails() ? NULL : real_realloc(block, size);
}

void *reallocarray(void *block, size_t count, size_t size)
{
    size_t bytes;
    return realloc(block, __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return fails() ? NULL : real_memalign(alignment, size);
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    void *aligned = aligned_alloc(alignment, size);
    if (aligned == NULL)
        return ENOMEM;
    *block = aligned;
    return 0;
}

/* Mapping a file takes address space too. */
void *mmap(void *place, size_t size, int protection, int flags, int file, off_t offset)
{
    return fails() ? MAP_FAILED : map(place, size, protection, flags, file, offset);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
