#include "os/win32/tap.h"

#include <inttypes.h>

#include "os/file.h"
#include "os/stream.h"
#include "os/win32/wide.h"

enum { PIPE_SIZE = 65536 };

static void close_tap(Tap *tap) {
    CloseHandle(tap->reader);
    CloseHandle(tap->reading.hEvent);
    tap->reader = NULL;
}

static void start_reading(Tap *tap) {
    if (!ReadFile(tap->reader, tap->block, sizeof tap->block, NULL, &tap->reading) &&
        GetLastError() != ERROR_IO_PENDING)
        close_tap(tap);
}

// Only a named pipe can be read without blocking.
HANDLE tap_open(Tap *tap, const Launch *launch, Child *child, int stream) {
    if ((stream == FILE_STDOUT ? launch->output : launch->errors) == INHERIT)
        return NULL;
    const wchar_t *name = wide_from_text(text_format("\\\\.\\pipe\\nvcc-shim-%lu-%d-%" PRIx64,
                                                     GetCurrentProcessId(), stream, uv_hrtime()));
    DWORD mode = PIPE_ACCESS_INBOUND | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
    HANDLE reader =
        CreateNamedPipeW(name, mode, PIPE_REJECT_REMOTE_CLIENTS, 1, 0, PIPE_SIZE, 0, NULL);
    if (reader == INVALID_HANDLE_VALUE)
        return NULL;
    HANDLE writer =
        CreateFileW(name, GENERIC_WRITE | FILE_READ_ATTRIBUTES, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (writer == INVALID_HANDLE_VALUE) {
        CloseHandle(reader);
        return NULL;
    }
    tap->reader = reader;
    tap->reading.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL);
    tap->launch = *launch;
    tap->child = child;
    tap->stream = stream;
    start_reading(tap);
    return writer;
}

void tap_read(Tap *tap) {
    DWORD size;
    if (!GetOverlappedResult(tap->reader, &tap->reading, &size, TRUE)) {
        close_tap(tap);
        return;
    }
    stream_deliver(&tap->launch, tap->child, tap->stream, tap->block, size);
    start_reading(tap);
}

void tap_finish(Tap *tap) {
    // A read that found bytes has completed already. The first that finds none is cancelled.
    while (tap->reader) {
        CancelIo(tap->reader);
        tap_read(tap);
    }
}
