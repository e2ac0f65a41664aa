#include "io/stream/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { PIPE_SIZE = 1 << 20 };

int mc_descriptor_copy(int descriptor)
{
    return fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

int mc_descriptor_adopt(int descriptor)
{
    if (descriptor == MC_NO_FILE || descriptor > STDERR_FILENO)
        return descriptor;
    const int copy = mc_descriptor_copy(descriptor);
    close(descriptor);
    return copy;
}

int mc_descriptor_open(const char *path, int flags)
{
    int descriptor;
    do
        descriptor = open(path, flags | O_CLOEXEC, 0666);
    while (descriptor < 0 && errno == EINTR);
    return mc_descriptor_adopt(descriptor);
}

bool mc_descriptor_close(int *descriptor)
{
    const int closing = *descriptor;
    *descriptor = MC_NO_FILE;
    return closing == MC_NO_FILE || close(closing) == 0;
}

/* After a call has failed: true if it is worth another, once the descriptor is ready. */
static bool may_retry(int descriptor, short event)
{
    struct pollfd wanted = {.fd = descriptor, .events = event};
    return (errno == EAGAIN && poll(&wanted, 1, -1) > 0) || errno == EINTR;
}

ssize_t mc_descriptor_read(int descriptor, char *bytes, size_t capacity)
{
    ssize_t got;
    do
        got = read(descriptor, bytes, capacity);
    while (got < 0 && may_retry(descriptor, POLLIN));
    return got;
}

bool mc_descriptor_wait(int descriptor, double seconds)
{
    struct pollfd wanted = {.fd = descriptor, .events = POLLIN};
    int ready;
    do
        ready = poll(&wanted, 1, seconds > 0 ? (int)(1000 * seconds) : 0);
    while (ready < 0 && errno == EINTR);
    return ready != 0;
}

bool mc_descriptor_write(int descriptor, const char *bytes, size_t size)
{
    for (size_t sent = 0; sent < size;) {
        const ssize_t taken = write(descriptor, bytes + sent, size - sent);
        if (taken >= 0)
            sent += (size_t)taken;
        else if (!may_retry(descriptor, POLLOUT))
            return false;
    }
    return true;
}

bool mc_descriptor_is_pipe(int descriptor)
{
    struct stat file;
    return fstat(descriptor, &file) == 0 && (S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode));
}

bool mc_pipe_widen(int descriptor)
{
    const int size = fcntl(descriptor, F_GETPIPE_SZ);
    return size >= PIPE_SIZE || (size > 0 && fcntl(descriptor, F_SETPIPE_SZ, PIPE_SIZE) > 0);
}

bool mc_pipe_vmsplice(int descriptor, char *bytes, size_t size)
{
    size_t sent = 0;
    while (sent < size) {
        const ssize_t taken =
            vmsplice(descriptor, &(struct iovec){bytes + sent, size - sent}, 1, 0);
        if (taken > 0)
            sent += (size_t)taken;
        else if (taken == 0 || !may_retry(descriptor, POLLOUT))
            break;
    }
    /* Some containers forbid vmsplice. Any real fault shows again here. */
    return mc_descriptor_write(descriptor, bytes + sent, size - sent);
}

mc_relay mc_relay_open(void)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return MC_NO_RELAY;
    mc_relay relay = {mc_descriptor_adopt(ends[0]), mc_descriptor_adopt(ends[1])};
    if (relay.out == MC_NO_FILE || !mc_pipe_widen(relay.in))
        mc_relay_close(&relay);
    return relay;
}

void mc_relay_close(mc_relay *relay)
{
    mc_descriptor_close(&relay->out);
    mc_descriptor_close(&relay->in);
}

ssize_t mc_relay_read(mc_relay relay, int descriptor, char *bytes, size_t capacity)
{
    const ssize_t moved =
        relay.in != MC_NO_FILE ? splice(descriptor, NULL, relay.in, NULL, capacity, 0) : -1;
    if (moved < 0)
        return mc_descriptor_read(descriptor, bytes, capacity);
    for (ssize_t copied = 0; copied < moved;) {
        const ssize_t got = mc_descriptor_read(relay.out, bytes + copied, (size_t)(moved - copied));
        if (got < 0)
            return got;
        copied += got;
    }
    return moved;
}
